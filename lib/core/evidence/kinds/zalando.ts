// The settings with which Zalando's Postgres operator does not switch over when a node is cordoned.
import * as z from "zod";
import { flag, labels, objectWith, some, text, texts } from "../fields";
import type { ResourceKind } from "../kind";
import { anyOf, resourceKind } from "../kind";
import { PODS } from "./pods";

export const SPILO_ROLE_LABEL = "spilo-role";

const common = {
  custom: true,
  onlyIf: [anyOf(PODS, (pod) => SPILO_ROLE_LABEL in pod.labels)],
  apiVersions: ["acid.zalan.do/v1"],
  scope: "all-namespaces",
} as const;

/** Each item is the "namespace/name" of a Postgres cluster that has maintenance windows. */
export const POSTGRESQLS: ResourceKind<string> = resourceKind({
  ...common,
  title: "Zalando's Postgres clusters",
  kind: "postgresql",
  resource: "postgresqls",
  fields: objectWith({ spec: some({ maintenanceWindows: texts }) }),
  record: text,
  keep: ({ metadata: { namespace = "default", name }, spec }): string | null =>
    spec?.maintenanceWindows?.length ? `${namespace}/${name}` : null,
});

export interface ZalandoConfiguration {
  /** False if the operator ignores every maintenance window. */
  readonly honoursWindows: boolean;
  /** It has maintenance windows for the clusters that have none of their own. */
  readonly hasWindows: boolean;
  /** The operator leaves a primary on a cordoned node that has all of these labels. */
  readonly readinessLabels: Readonly<Record<string, string>>;
}

export const ZALANDO_CONFIGURATIONS: ResourceKind<ZalandoConfiguration> = resourceKind({
  ...common,
  title: "the configuration of Zalando's Postgres operator",
  kind: "OperatorConfiguration",
  resource: "operatorconfigurations",
  fields: objectWith({
    configuration: some({
      enable_maintenance_windows: flag,
      maintenance_windows: texts,
      kubernetes: some({ node_readiness_label: labels }),
    }),
  }),
  record: z.object({ honoursWindows: z.boolean(), hasWindows: z.boolean(), readinessLabels: labels }),
  keep: ({ configuration }): ZalandoConfiguration => ({
    honoursWindows: configuration?.enable_maintenance_windows ?? true,
    hasWindows: Boolean(configuration?.maintenance_windows?.length),
    readinessLabels: configuration?.kubernetes?.node_readiness_label ?? {},
  }),
});
