import type { EvidenceKind } from "./kind";
import { ADMISSION_POLICIES, LABEL_TIMES, POLICY_BINDINGS } from "./kinds/admission-policies";
import { API_SERVICES } from "./kinds/api-services";
import { API_WRITERS } from "./kinds/api-writers";
import { BUDGETS } from "./kinds/budgets";
import { FELIX_CONFIGURATIONS } from "./kinds/calico";
import { CILIUM_CONFIGS, CILIUM_NODE_CONFIGS } from "./kinds/cilium";
import { AUTOSCALER_STATUS } from "./kinds/cluster-autoscaler";
import { KUBE_PROXY_CONFIGS, KUBEADM_CONFIGS } from "./kinds/component-configs";
import { COMPONENT_PODS } from "./kinds/component-pods";
import { CONVERSIONS } from "./kinds/conversions";
import { CSI_NODES } from "./kinds/csi-nodes";
import { DAEMON_SETS } from "./kinds/daemon-sets";
import { DEPRECATED_APIS } from "./kinds/deprecated-apis";
import { ELASTICSEARCHES } from "./kinds/elasticsearch";
import { CONSTRAINTS } from "./kinds/gatekeeper";
import { NODE_CLAIMS, NODE_POOLS } from "./kinds/karpenter";
import { UNAVAILABLE_BUDGETS } from "./kinds/kruise";
import { KUBEVIRTS, VIRTUAL_MACHINE_INSTANCES } from "./kinds/kubevirt";
import { KYVERNO_POLICY_KINDS, OPEN_REPORTS, POLICY_REPORTS } from "./kinds/kyverno";
import { KYVERNO_CONFIGS } from "./kinds/kyverno-config";
import { LONGHORN_ATTACHMENTS, LONGHORN_REPLICAS, LONGHORN_SETTINGS, LONGHORN_VOLUMES } from "./kinds/longhorn";
import { NAMESPACES } from "./kinds/namespaces";
import { NODES } from "./kinds/nodes";
import { API_REQUEST_COUNTS, CLUSTER_VERSIONS } from "./kinds/openshift";
import { PODS } from "./kinds/pods";
import { LIMIT_RANGES, RESOURCE_QUOTAS } from "./kinds/quotas";
import { SERVED_APIS } from "./kinds/served-apis";
import { SERVER } from "./kinds/server";
import { ENDPOINT_SLICES, SERVICES } from "./kinds/services";
import { STORAGE_CAPACITIES } from "./kinds/storage-capacities";
import { KAFKA_TOPICS, KAFKAS } from "./kinds/strimzi";
import { VOLUMES } from "./kinds/volumes";
import { MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS } from "./kinds/webhooks";
import { CRON_JOBS, DEPLOYMENTS, JOBS, REPLICA_SETS, STATEFUL_SETS } from "./kinds/workloads";
import { POSTGRESQLS, ZALANDO_CONFIG_MAPS, ZALANDO_CONFIGURATIONS } from "./kinds/zalando";

const DEFINITIONS = {
  server: SERVER,
  nodes: NODES,
  componentPods: COMPONENT_PODS,
  pods: PODS,
  budgets: BUDGETS,
  daemonSets: DAEMON_SETS,
  apiServices: API_SERVICES,
  servedApis: SERVED_APIS,
  apiWriters: API_WRITERS,
  apiRequestCounts: API_REQUEST_COUNTS,
  clusterVersions: CLUSTER_VERSIONS,
  deprecatedApis: DEPRECATED_APIS,
  kubeadmConfigs: KUBEADM_CONFIGS,
  kubeProxyConfigs: KUBE_PROXY_CONFIGS,
  autoscalerStatus: AUTOSCALER_STATUS,
  ciliumConfigs: CILIUM_CONFIGS,
  ciliumNodeConfigs: CILIUM_NODE_CONFIGS,
  felixConfigurations: FELIX_CONFIGURATIONS,
  volumes: VOLUMES,
  csiNodes: CSI_NODES,
  storageCapacities: STORAGE_CAPACITIES,
  namespaces: NAMESPACES,
  validatingWebhooks: VALIDATING_WEBHOOKS,
  mutatingWebhooks: MUTATING_WEBHOOKS,
  conversions: CONVERSIONS,
  services: SERVICES,
  endpointSlices: ENDPOINT_SLICES,
  deployments: DEPLOYMENTS,
  replicaSets: REPLICA_SETS,
  statefulSets: STATEFUL_SETS,
  cronJobs: CRON_JOBS,
  jobs: JOBS,
  resourceQuotas: RESOURCE_QUOTAS,
  limitRanges: LIMIT_RANGES,
  policyBindings: POLICY_BINDINGS,
  admissionPolicies: ADMISSION_POLICIES,
  labelTimes: LABEL_TIMES,
  ...KYVERNO_POLICY_KINDS,
  kyvernoConfigs: KYVERNO_CONFIGS,
  policyReports: POLICY_REPORTS,
  openReports: OPEN_REPORTS,
  constraints: CONSTRAINTS,
  nodePools: NODE_POOLS,
  nodeClaims: NODE_CLAIMS,
  longhornVolumes: LONGHORN_VOLUMES,
  longhornReplicas: LONGHORN_REPLICAS,
  longhornAttachments: LONGHORN_ATTACHMENTS,
  longhornSettings: LONGHORN_SETTINGS,
  virtualMachineInstances: VIRTUAL_MACHINE_INSTANCES,
  kubeVirts: KUBEVIRTS,
  postgresqls: POSTGRESQLS,
  zalandoConfigurations: ZALANDO_CONFIGURATIONS,
  zalandoConfigMaps: ZALANDO_CONFIG_MAPS,
  kafkas: KAFKAS,
  kafkaTopics: KAFKA_TOPICS,
  elasticsearches: ELASTICSEARCHES,
  unavailableBudgets: UNAVAILABLE_BUDGETS,
};

export type KindName = keyof typeof DEFINITIONS;
export type ItemOf<Name extends KindName> = (typeof DEFINITIONS)[Name] extends EvidenceKind<infer Item> ? Item : never;

/** Every kind of evidence, by its name in a capture. */
export const KINDS: Readonly<Record<KindName, EvidenceKind>> = DEFINITIONS;
export const KIND_NAMES = Object.keys(KINDS) as readonly KindName[];
export const INVENTORY_KINDS: readonly KindName[] = KIND_NAMES.filter((name) => KINDS[name].inInventory);
