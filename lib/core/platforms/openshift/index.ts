import type { ReportedNode } from "@/lib/core/model/node";
import { IN_PLACE } from "@/lib/core/model/node-upgrade";
import type { NodeManager, Platform } from "@/lib/core/model/platform";
import { generic } from "../generic";
import { OPENSHIFT_RELEASES } from "./dates";
import { adminAcks, degradedNodes, MACHINE_CONFIG_STATE, packagedRhelWorkers } from "./limits";
import { openshiftPlaybook } from "./playbook";
import { OPENSHIFT_POLICY, releasesOf } from "./releases";

const MACHINE = "machine.openshift.io/machine";

const MACHINE_CONFIG = "machineconfiguration.openshift.io/currentConfig";

const OS_ID = "node.openshift.io/os_id";

/** Whether the machine config operator manages this node, which shows that OpenShift's own resources exist. */
export function isOpenShiftNode({ labels, annotations }: ReportedNode): boolean {
  return OS_ID in labels || MACHINE_CONFIG in annotations;
}

const machineSets: NodeManager = {
  title: "OpenShift",
  poolLabels: [],
  // A Machine is named after its MachineSet, plus five random characters or, in the control plane, an index.
  poolFromAnnotations: ({ annotations }) =>
    annotations[MACHINE]?.replace(/^.*\//, "").replace(/(-[a-z0-9]{5})?-\d{1,2}$|-[a-z0-9]{5}$/, ""),
};

export const openshift: Platform = {
  ...generic,
  id: "openshift",
  title: "OpenShift",
  recognises: ({ os, labels, manager }) => os.name === "RHEL CoreOS" || OS_ID in labels || manager === machineSets,
  annotations: [MACHINE, MACHINE_CONFIG, MACHINE_CONFIG_STATE],
  imageOf: ({ annotations }) => annotations[MACHINE_CONFIG],
  managers: [machineSets],
  skewPolicy: OPENSHIFT_POLICY,
  calendar: { product: "red-hat-openshift", title: "OpenShift", releases: OPENSHIFT_RELEASES, cyclesOf: releasesOf },
  limits: [adminAcks, degradedNodes, packagedRhelWorkers],
  controlPlane: "operators",
  shipsRuntime: true,
  // OpenShift's operators run guard pods with no owner, and recreate them.
  recreatesBarePodsIn: (namespace) => namespace.startsWith("openshift-"),
  defaultStrategy: "lockstep",
  nodeUpgrade: { ...IN_PLACE, wholePool: true, skipsMinors: "yes", followsControlPlane: true },
  playbook: openshiftPlaybook,
};
