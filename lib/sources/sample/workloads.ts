// The samples' applications, and the things that would stall their upgrades.
import { HOSTNAME_LABEL } from "@/lib/core/model/placement";
import { type NodeSpec, pod, type SampleObject } from "./objects";

interface ApplicationOptions {
  /** If set, the application gets a PodDisruptionBudget. */
  readonly minAvailable?: number;
  /** What each replica requests. */
  readonly cpu: number;
  readonly memoryGib?: number;
  /** Each replica keeps a volume on its node's own disk. */
  readonly local?: boolean;
}

/** An application with a replica on each of `nodes`, which keeps to their pool. */
export function application(
  namespace: string,
  app: string,
  nodes: readonly NodeSpec[],
  { minAvailable, cpu, memoryGib = 1, local = false }: ApplicationOptions,
): SampleObject[] {
  const replicas = nodes.flatMap(({ name, labels, taint }, index) => {
    const claimName = `data-${app}-${index}`;
    const spec = {
      nodeName: name,
      nodeSelector: labels,
      tolerations: taint ? [{ key: taint, operator: "Exists" }] : [],
      containers: [{ name: app, resources: { requests: { cpu: String(cpu), memory: `${memoryGib}Gi` } } }],
      volumes: local ? [{ name: "data", persistentVolumeClaim: { claimName } }] : [],
    };
    const replica = pod(
      { namespace, name: `${app}-${index}`, labels: { app } },
      { kind: "StatefulSet", name: app },
      spec,
    );
    return local ? [replica, localVolume(namespace, claimName, name)] : [replica];
  });
  return minAvailable === undefined ? replicas : [...replicas, budget(namespace, app, nodes.length, minAvailable)];
}

function budget(namespace: string, app: string, replicas: number, minAvailable: number): SampleObject {
  return {
    kind: "PodDisruptionBudget",
    metadata: { namespace, name: `${app}-pdb` },
    spec: { minAvailable, selector: { matchLabels: { app } } },
    status: {
      expectedPods: replicas,
      currentHealthy: replicas,
      desiredHealthy: minAvailable,
      disruptionsAllowed: replicas - minAvailable,
    },
  };
}

function localVolume(namespace: string, claim: string, nodeName: string): SampleObject {
  const matchExpressions = [{ key: HOSTNAME_LABEL, operator: "In", values: [nodeName] }];
  return {
    kind: "PersistentVolume",
    metadata: { name: `local-${claim}` },
    spec: {
      local: { path: "/mnt/nvme" },
      claimRef: { namespace, name: claim },
      nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions }] } },
    },
  };
}

/** What an add-on left behind when it was uninstalled: a webhook on every new pod, whose Service is gone. */
export function deadWebhook(name: string): SampleObject {
  const rules = [{ operations: ["CREATE"], apiGroups: [""], apiVersions: ["v1"], resources: ["pods"] }];
  const clientConfig = { service: { namespace: name, name: "webhook" } };
  return {
    kind: "ValidatingWebhookConfiguration",
    metadata: { name },
    webhooks: [{ name: `${name}.example.com`, failurePolicy: "Fail", clientConfig, rules }],
  };
}

/** A NodePool whose budget was set to zero for a busy season, and never reset. */
export function heldPool(name: string): SampleObject {
  return { kind: "NodePool", metadata: { name }, spec: { disruption: { budgets: [{ nodes: "0" }] } } };
}
