// Tells when a cluster has come to rest, from its objects alone. A busy machine makes that later, and never wrong.
import { setTimeout as sleep } from "node:timers/promises";
import type {
  V1Node,
  V1PersistentVolumeClaim,
  V1Pod,
  V1PodDisruptionBudget,
  V1StatefulSet,
} from "@kubernetes/client-node";
import type { ClusterApi } from "../cluster-api";

export const CORDON_TAINT = { key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" };

const POLL_MS = 80;
/** Only a broken test waits this long. It gives an error, and never an outcome. */
const GIVE_UP_MS = 240_000;
/** Far more pods than any scene needs to come to rest. */
const MOST_NEW_PODS = 100;
const PROBE_LABEL = "example.com/probe";

/** Pods preempt each other in a circle, so the cluster has no state to judge. */
export class EndlessPreemption extends Error {}

export class Settling {
  #probes = 0;
  /** The last state in which the scheduler was seen to refuse every Pending pod. */
  #refusedIn = "";

  constructor(
    private readonly api: ClusterApi,
    private readonly namespace: string,
  ) {}

  /**
   * Gives the pods once nothing more will happen to them. A pod's Unschedulable condition may be older than the last
   * change, and the scheduler can take five minutes to try it again. So such pods are deleted, and the cluster is at
   * rest only if the scheduler refuses their replacements too.
   */
  async settle(): Promise<V1Pod[]> {
    const seen = new Set<string | undefined>();
    for (;;) {
      const { pods, nodes } = await this.#until("the controllers have caught up", async () => {
        const listed = await this.#list<V1Pod>("/api/v1", "pods");
        for (const { metadata } of listed) seen.add(metadata?.uid);
        if (seen.size > MOST_NEW_PODS) throw new EndlessPreemption("The pods never come to rest.");
        return this.#caughtUp(listed);
      });
      const refused = pods.filter(isRefused);
      const state = JSON.stringify([
        pods.flatMap((pod) => (isRefused(pod) ? [] : pod.metadata?.uid)),
        nodes.map(({ metadata, spec, status }) => [metadata?.name, spec, status?.allocatable]),
      ]);
      if (refused.length === 0 || state === this.#refusedIn) return pods;
      await this.schedulerCaughtUp();
      this.#refusedIn = state;
      for (const { metadata } of refused) {
        // A pod that has changed meanwhile may have been given a node.
        const preconditions = { resourceVersion: metadata?.resourceVersion };
        const url = `/api/v1/namespaces/${this.namespace}/pods/${metadata?.name}`;
        const { status } = await this.api.request("DELETE", url, { preconditions });
        if (status !== 200) this.#refusedIn = "";
      }
    }
  }

  /**
   * Waits until the scheduler knows of every change so far. It labels a node, and makes a pod that selects the label
   * and is too large to run. Events arrive in order, so a refusal for the pod's size shows that all have arrived.
   */
  async schedulerCaughtUp(): Promise<void> {
    const [node] = await this.#nodes();
    if (!node) return;
    const name = `${this.namespace}-${this.#probes++}`;
    const labels = { [PROBE_LABEL]: name };
    const probes = "/api/v1/namespaces/default/pods";
    const containers = [{ name: "main", image: "example.com/main:1", resources: { requests: { cpu: "9999" } } }];
    await this.api.patchNode(node.metadata?.name ?? "", { metadata: { labels } });
    const spec = { containers, nodeSelector: labels, tolerations: [{ operator: "Exists" }] };
    await this.api.must("POST", probes, { metadata: { name }, spec });
    await this.#until("the scheduler has caught up", async () => {
      const { status } = await this.api.must<V1Pod>("GET", `${probes}/${name}`);
      return status?.conditions?.some(({ message }) => message?.includes("Insufficient cpu"));
    });
    await this.api.must("DELETE", `${probes}/${name}`);
  }

  /** Null while a controller, the scheduler or a kubelet still has something to do about these pods. */
  async #caughtUp(pods: V1Pod[]): Promise<{ pods: V1Pod[]; nodes: V1Node[] } | null> {
    if (pods.some((pod) => pod.metadata?.deletionTimestamp || !(isRunning(pod) || isRefused(pod)))) return null;
    const [nodes, claims, budgets, daemonSets, ...replicated] = await Promise.all([
      this.#nodes(),
      this.#list<V1PersistentVolumeClaim>("/api/v1", "persistentvolumeclaims"),
      this.#list<V1PodDisruptionBudget>("/apis/policy/v1", "poddisruptionbudgets"),
      ...["daemonsets", "deployments", "statefulsets"].map((name) => this.#list<V1StatefulSet>("/apis/apps/v1", name)),
    ]);
    const podsOf = ({ metadata }: { metadata?: { name?: string } }): V1Pod[] =>
      pods.filter((pod) => appOf(pod) === metadata?.name);
    const untainted = nodes.filter(({ spec }) => (spec?.taints ?? []).every(({ key }) => key === CORDON_TAINT.key));
    const done =
      claims.every(({ status }) => status?.phase === "Bound") &&
      daemonSets?.every((each) => podsOf(each).length === untainted.length) &&
      replicated.flat().every((each) => hasItsPods(each, podsOf(each))) &&
      budgets.every((each) => isUpToDate(each, podsOf(each)));
    return done ? { pods, nodes } : null;
  }

  async #until<Result>(what: string, look: () => Promise<Result | null | undefined | false>): Promise<Result> {
    for (const began = Date.now(); Date.now() - began < GIVE_UP_MS; await sleep(POLL_MS)) {
      const result = await look();
      if (result) return result;
    }
    const pods = await this.#list<V1Pod>("/api/v1", "pods");
    const states = pods.map(({ metadata, status }) => [metadata?.name, status]);
    throw new Error(`Gave up waiting until ${what}. The pods are ${JSON.stringify(states)}`);
  }

  async #nodes(): Promise<V1Node[]> {
    return (await this.api.must<{ items: V1Node[] }>("GET", "/api/v1/nodes")).items;
  }

  async #list<Item>(root: string, resource: string): Promise<Item[]> {
    return (await this.api.must<{ items: Item[] }>("GET", `${root}/namespaces/${this.namespace}/${resource}`)).items;
  }
}

/** A workload, its pods' label and its budget all have one name. */
export function appOf({ metadata }: V1Pod): string {
  return metadata?.labels?.app ?? "";
}

export function isReady({ status }: V1Pod): boolean {
  return Boolean(status?.conditions?.some((each) => each.type === "Ready" && each.status === "True"));
}

function isRunning({ status }: V1Pod): boolean {
  return status?.phase === "Running";
}

/** A pod that is nominated for a node is preempting others, and will get that node. */
function isRefused({ spec, status }: V1Pod): boolean {
  if (spec?.nodeName || status?.nominatedNodeName) return false;
  return Boolean(status?.conditions?.some(({ reason }) => reason === "Unschedulable"));
}

/** An ordered StatefulSet makes no pod while an earlier one is not ready. */
function hasItsPods({ metadata, spec, status }: V1StatefulSet, pods: readonly V1Pod[]): boolean {
  if (status?.observedGeneration !== metadata?.generation) return false;
  if (spec?.podManagementPolicy !== "OrderedReady") {
    return pods.length === spec?.replicas && (status?.updatedReplicas ?? 0) === pods.length;
  }
  for (let ordinal = 0; ordinal < (spec.replicas ?? 0); ordinal++) {
    const pod = pods.find((each) => each.metadata?.name === `${metadata?.name}-${ordinal}`);
    if (!pod || !isReady(pod)) return pod !== undefined;
  }
  return true;
}

function isUpToDate({ metadata, status }: V1PodDisruptionBudget, pods: readonly V1Pod[]): boolean {
  const isCurrent = status?.observedGeneration === metadata?.generation && !status?.disruptedPods;
  return isCurrent && status?.currentHealthy === pods.filter(isReady).length;
}
