// The samples' applications, and the things that would stall their upgrades.
import type { RawBudget, RawPod } from "@/lib/core/evidence/wire";
import { HOSTNAME_LABEL } from "@/lib/core/model/placement";
import type { NodeSpec } from "./objects";
import { RUNNING } from "./objects";

export interface ApplicationOptions {
  /** Gives it a disruption budget. */
  readonly minAvailable?: number;
  /** What each replica requests. */
  readonly cpu: number;
  readonly memoryGib?: number;
  /** Each replica keeps a volume on its node's own disk. */
  readonly local?: boolean;
}

export interface Application {
  readonly pods: RawPod[];
  readonly budgets: RawBudget[];
  readonly volumes: object[];
}

/** An application with a replica on each of `nodes`, which keeps to their pool. */
export function application(
  namespace: string,
  app: string,
  nodes: readonly NodeSpec[],
  { minAvailable, cpu, memoryGib = 1, local = false }: ApplicationOptions,
): Application {
  const claimOf = (index: number): string => `data-${app}-${index}`;
  return {
    pods: nodes.map(({ name, labels, taint }, index) => ({
      metadata: {
        namespace,
        name: `${app}-${index}`,
        labels: { app },
        ownerReferences: [{ kind: "StatefulSet", name: app, controller: true }],
      },
      spec: {
        nodeName: name,
        nodeSelector: labels,
        tolerations: taint ? [{ key: taint, operator: "Exists" }] : [],
        containers: [{ name: app, resources: { requests: { cpu: String(cpu), memory: `${memoryGib}Gi` } } }],
        volumes: local ? [{ name: "data", persistentVolumeClaim: { claimName: claimOf(index) } }] : [],
      },
      status: RUNNING,
    })),
    budgets: minAvailable === undefined ? [] : [budget(namespace, app, nodes.length, minAvailable)],
    volumes: local ? nodes.map(({ name }, index) => localVolume(namespace, claimOf(index), name)) : [],
  };
}

function budget(namespace: string, app: string, replicas: number, minAvailable: number): RawBudget {
  return {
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

function localVolume(namespace: string, claim: string, nodeName: string): object {
  const matchExpressions = [{ key: HOSTNAME_LABEL, operator: "In", values: [nodeName] }];
  return {
    metadata: { name: `local-${claim}` },
    spec: {
      local: { path: "/mnt/nvme" },
      claimRef: { namespace, name: claim },
      nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions }] } },
    },
  };
}

/** What an add-on left behind when it was uninstalled: a webhook on every new pod, whose Service is gone. */
export function deadWebhook(name: string): object {
  const rules = [{ operations: ["CREATE"], apiGroups: [""], apiVersions: ["v1"], resources: ["pods"] }];
  const clientConfig = { service: { namespace: name, name: "webhook" } };
  return {
    metadata: { name },
    webhooks: [{ name: `${name}.example.com`, failurePolicy: "Fail", clientConfig, rules }],
  };
}

/** A NodePool whose budget was set to zero for a busy season, and never reset. */
export function heldPool(name: string): object {
  return { metadata: { name }, spec: { disruption: { budgets: [{ nodes: "0" }] } } };
}
