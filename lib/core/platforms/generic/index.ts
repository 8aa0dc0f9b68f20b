import type { NodeUpgrade } from "@/lib/core/model/node-upgrade";
import { IN_PLACE, SURGE } from "@/lib/core/model/node-upgrade";
import type { Platform } from "@/lib/core/model/platform";
import { UPSTREAM_POLICY } from "@/lib/core/model/skew";
import { UPSTREAM_CALENDAR } from "@/lib/core/reference/calendars";
import { genericPlaybook } from "./playbook";

/** A cluster that is not recognised, and the defaults of every platform that is. */
export const generic: Platform = {
  id: "generic",
  title: "Kubernetes",
  hosted: false,
  hidesAutoscaler: false,
  annotations: [],
  contextNames: [],
  managers: [],
  skewPolicy: UPSTREAM_POLICY,
  calendar: UPSTREAM_CALENDAR,
  retiredImages: [],
  limits: [],
  kernelChecks: [],
  kubeProxy: "daemon-set",
  controlPlane: "static-pods",
  controllersUseLocalServer: false,
  shipsRuntime: false,
  defaultStrategy: "fewest-drains",
  serverRoles: ["etcd"],
  nodeUpgrade: IN_PLACE,
  playbook: genericPlaybook,
};

/** A pool whose nodes are replaced, on a provider that is not known to add the new node before draining the old one. */
export const REPLACED_POOL: NodeUpgrade = { ...SURGE, addsFirst: false };

/** The defaults of a provider that runs the control plane. */
export const hosted: Platform = {
  ...generic,
  hosted: true,
  hidesAutoscaler: true,
  serverRoles: [],
  nodeUpgrade: REPLACED_POOL,
};

/** Defines a hosted platform for which only the pool labels are known. */
export function hostedWithPools(id: string, title: string, ...poolLabels: string[]): Platform {
  return { ...hosted, id, title, managers: [{ title, poolLabels }] };
}
