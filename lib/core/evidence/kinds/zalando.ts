// The settings with which Zalando's Postgres operator does not switch over when a node is cordoned.
import * as z from "zod";
import { flag, labels, objectWith, some, text, texts } from "../fields";
import type { ResourceKind } from "../kind";
import { anyOf, configMapsNamed, resourceKind } from "../kind";
import { PODS } from "./pods";

export const SPILO_ROLE_LABEL = "spilo-role";

/** What Zalando's manifests and chart call the operator's ConfigMap. */
export const ZALANDO_CONFIG_MAP = "postgres-operator";

const onlyIf = [anyOf(PODS, (pod) => SPILO_ROLE_LABEL in pod.labels)];
const common = {
  custom: true,
  onlyIf,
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

const configurationRecord = z.object({ honoursWindows: z.boolean(), hasWindows: z.boolean(), readinessLabels: labels });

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
  record: configurationRecord,
  keep: ({ configuration }): ZalandoConfiguration => ({
    honoursWindows: configuration?.enable_maintenance_windows ?? true,
    hasWindows: Boolean(configuration?.maintenance_windows?.length),
    readinessLabels: configuration?.kubernetes?.node_readiness_label ?? {},
  }),
});

export interface ZalandoConfigMap extends ZalandoConfiguration {
  readonly namespace: string;
}

export const ZALANDO_CONFIG_MAPS: ResourceKind<ZalandoConfigMap> = resourceKind({
  title: "the ConfigMap of Zalando's Postgres operator",
  onlyIf,
  ...configMapsNamed(ZALANDO_CONFIG_MAP),
  fields: objectWith({
    data: some({ enable_maintenance_windows: text, maintenance_windows: text, node_readiness_label: text }),
  }),
  record: configurationRecord.extend({ namespace: text }),
  keep({ metadata: { namespace = "default", name }, data = {} }): ZalandoConfigMap | null {
    if (name !== ZALANDO_CONFIG_MAP) return null;
    // The labels are written as "key:value,key:value".
    const pairs = (data.node_readiness_label ?? "").split(",").map((pair) => pair.trim().split(":"));
    return {
      namespace,
      honoursWindows: !/^(0|f|false)$/i.test(data.enable_maintenance_windows ?? ""),
      hasWindows: Boolean(data.maintenance_windows),
      readinessLabels: Object.fromEntries(pairs.filter((pair) => pair.length === 2)),
    };
  },
});
