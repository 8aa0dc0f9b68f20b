// Builds a small cluster under the real scheduler and controllers, asks Skewboard, and then really upgrades it.
import { setTimeout as sleep } from "node:timers/promises";
import type {
  V1Deployment,
  V1Node,
  V1PersistentVolumeClaim,
  V1Pod,
  V1PodDisruptionBudget,
} from "@kubernetes/client-node";
import { assess } from "@/lib/core/assess/assessment";
import { readinessOf } from "@/lib/core/assess/readiness";
import type { Readiness } from "@/lib/core/assess/schema";
import { KIND_NAMES } from "@/lib/core/evidence/registry";
import type { RawNode } from "@/lib/core/evidence/wire";
import { criteriaOf } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { TestCluster } from "./cluster";
import type { KubeObject } from "./cluster-api";
import type { Controllers } from "./controllers";
import { ignoreProgress, sourceOf } from "./sources";

export interface NodeSketch {
  name: string;
  allocatable?: Record<string, string>;
  labels?: Record<string, string>;
  taints?: { key: string; effect: string }[];
}

/** How each way of upgrading shows on a node: no platform, EKS's self-managed nodes, and its managed node groups. */
const UPGRADES = {
  "in place": { kubelet: "v1.34.3", labels: {} },
  replaced: { kubelet: "v1.34.3-eks-113cf36", labels: {} },
  surging: { kubelet: "v1.34.3-eks-113cf36", labels: { "eks.amazonaws.com/nodegroup": "main" } },
};
export type Upgrade = keyof typeof UPGRADES;

export interface Scene {
  upgrade?: Upgrade;
  nodes: NodeSketch[];
  /** Each batch has settled before the next is created, so that the earlier ones choose their nodes first. */
  batches(namespace: string): KubeObject[][];
}

export interface Played {
  readiness: Readiness;
  /** Workloads that had a running pod at the start. */
  ran: string[];
  /** For each drain that stalled, the workloads that still had a pod on the node. */
  stalls: { node: string; workload: string }[];
  /** Workloads with fewer running pods at the end than at the start. */
  stranded: string[];
  /** Workloads that had a Pending pod at the end of some drain, and more than at the start. */
  waited: string[];
}

const POLL_MS = 200;
const SETTLE_MS = 40_000;
/** The scheduler waits a second before it tries a pod again, so only a longer quiet shows that it has given up. */
const QUIET_MS = 1500;

/** The scheduler can preempt the same pods again and again, and then there is no outcome to compare with. */
export class Unsettled extends Error {}

export class RehearsalGround {
  #serial = 0;
  #namespace = "";

  private constructor(
    readonly cluster: TestCluster,
    private readonly controllers: Controllers,
  ) {}

  static async start(): Promise<RehearsalGround> {
    const cluster = await TestCluster.start({ flags: ["--disable-admission-plugins=StorageObjectInUseProtection"] });
    const classes = {
      apiVersion: "scheduling.k8s.io/v1",
      kind: "PriorityClass",
      metadata: { name: "high" },
      value: 10,
    };
    const runtime = { apiVersion: "node.k8s.io/v1", kind: "RuntimeClass", metadata: { name: "sandbox" } };
    const sandbox = { ...runtime, handler: "sandbox", overhead: { podFixed: { cpu: "500m" } } };
    await cluster.create(classes, sandbox);
    return new RehearsalGround(cluster, cluster.startControllers({ alsoRun: ["daemonset"] }));
  }

  async play({ upgrade = "in place", nodes, batches }: Scene): Promise<Played> {
    await this.#clear();
    this.#namespace = `scene-${this.#serial++}`;
    await this.cluster.create(...nodes.map((sketch) => nodeOf(sketch, upgrade)));
    for (const batch of batches(this.#namespace)) {
      await this.cluster.create(...batch);
      await this.#settle();
    }
    const readiness = await this.#ask();
    const before = await this.#running();
    const played: Played = { readiness, ran: [...before.keys()], stalls: [], stranded: [], waited: [] };
    const shortOfPods = async (): Promise<string[]> => {
      const now = await this.#running();
      return [...before].flatMap(([workload, count]) => ((now.get(workload) ?? 0) < count ? workload : []));
    };

    for (const name of readiness.plan.flatMap((step) => (step.action === "nodes" ? step.nodes : []))) {
      const successor = nodeOf({ ...nodes.find((node) => node.name === name), name: `${name}-new` }, upgrade);
      if (upgrade === "surging") await this.#add(successor);
      for (const workload of await this.#drain(name)) played.stalls.push({ node: name, workload });
      played.waited.push(...(await shortOfPods()));
      if (upgrade === "in place") await this.cluster.patchNode(name, { spec: { unschedulable: false } });
      else await this.#remove(name);
      if (upgrade === "replaced") await this.#add(successor);
      await this.#settle();
    }
    played.stranded = await shortOfPods();
    return played;
  }

  async #ask(): Promise<Readiness> {
    const capture = await sourceOf(this.cluster.kubeconfig).readKinds(KIND_NAMES, ignoreProgress);
    const reading = { state: "ready", capture, observedAt: capture.capturedAt, error: null } as const;
    const assessment = assess({ name: "test", kind: "live" }, reading, criteriaOf());
    return readinessOf(assessment, { target: 35, nodesOnly: false, requireAll: true }, criteriaOf());
  }

  /**
   * Gives the workloads that hold the drain up for good, after which it is forced. kubectl waits 5 s after a refusal,
   * so it is instead run again whenever the cluster has settled, until the server refuses every pod that is left.
   */
  async #drain(node: string): Promise<string[]> {
    const evictable = async (): Promise<V1Pod[]> =>
      (await this.#pods()).filter(
        ({ spec, metadata }) => spec?.nodeName === node && metadata?.ownerReferences?.[0]?.kind !== "DaemonSet",
      );
    for (;;) {
      await this.controllers.drain(node, { stopAfterRefusal: () => this.#settle() });
      await this.#settle();
      await this.#forgetUnfinishedEvictions();
      const left = await evictable();
      if (left.length === 0) return [];
      if ((await Promise.all(left.map((pod) => this.#mayEvict(pod)))).includes(true)) continue;
      for (const { metadata } of left) {
        await this.cluster.must("DELETE", `/api/v1/namespaces/${this.#namespace}/pods/${metadata?.name}`);
      }
      await this.#settle();
      return [...new Set(left.map((pod) => this.#workloadOf(pod)))];
    }
  }

  /**
   * The server charges an eviction to the budget, and then deletes the pod. If kubectl is ended between the two,
   * the pod runs on and the charge stands for two minutes. This drops it, as the controller would after that time.
   */
  async #forgetUnfinishedEvictions(): Promise<void> {
    const budgets = `/apis/policy/v1/namespaces/${this.#namespace}/poddisruptionbudgets`;
    for (const { metadata, status } of await this.#list<V1PodDisruptionBudget>(budgets)) {
      if (!status?.disruptedPods) continue;
      await this.cluster.must("PATCH", `${budgets}/${metadata?.name}/status`, { status: { disruptedPods: null } });
      await this.#settle();
    }
  }

  async #mayEvict({ metadata: { namespace, name } = {} }: V1Pod): Promise<boolean> {
    const url = `/api/v1/namespaces/${namespace}/pods/${name}/eviction?dryRun=All`;
    const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata: { namespace, name } };
    return (await this.cluster.request("POST", url, eviction)).status === 201;
  }

  async #add(node: RawNode): Promise<void> {
    await this.cluster.create(node);
    await this.#settle();
  }

  /** No garbage collector runs, so the node's DaemonSet pods are deleted with it. */
  async #remove(node: string): Promise<void> {
    await this.cluster.deleteNode(node);
    const pods = `/api/v1/namespaces/${this.#namespace}/pods`;
    await this.cluster.must("DELETE", `${pods}?gracePeriodSeconds=0&fieldSelector=spec.nodeName=${node}`);
  }

  /** Waits until the pods have stopped changing, and the controllers have caught up with them. */
  async #settle(): Promise<void> {
    const began = Date.now();
    let needed = POLL_MS;
    let lagging = "pods that keep changing";
    while (Date.now() - began < SETTLE_MS) {
      await sleep(POLL_MS);
      if (this.controllers.quietFor < needed) continue;
      const pods = await this.#pods();
      needed = pods.some(isRefused) ? QUIET_MS : POLL_MS;
      if (this.controllers.quietFor < needed) continue;
      lagging = await this.#laggingBehind(pods);
      if (!lagging && this.controllers.quietFor >= needed) return;
    }
    throw new Unsettled(`The cluster did not settle, because of ${lagging}.`);
  }

  /** The first object that is still to be acted on, as JSON. Empty if there is none. */
  async #laggingBehind(pods: readonly V1Pod[]): Promise<string> {
    const within = `namespaces/${this.#namespace}`;
    const [nodes, claims, budgets, ...controllers] = await Promise.all([
      this.#list<V1Node>("/api/v1/nodes"),
      this.#list<V1PersistentVolumeClaim>(`/api/v1/${within}/persistentvolumeclaims`),
      this.#list<V1PodDisruptionBudget>(`/apis/policy/v1/${within}/poddisruptionbudgets`),
      this.#list<V1Deployment>(`/apis/apps/v1/${within}/deployments`),
      this.#list<V1Deployment>(`/apis/apps/v1/${within}/statefulsets`),
    ]);
    const ofApp = (name: string | undefined): V1Pod[] => pods.filter(({ metadata }) => metadata?.labels?.app === name);
    const lagging =
      pods.find((pod) => pod.metadata?.deletionTimestamp || !(isRunning(pod) || isRefused(pod))) ??
      nodes.find(({ spec }) => Boolean(spec?.unschedulable) !== JSON.stringify(spec).includes("/unschedulable")) ??
      claims.find(({ status }) => status?.phase !== "Bound") ??
      controllers.flat().find(({ metadata, spec }) => ofApp(metadata?.name).length !== spec?.replicas) ??
      budgets.find((budget) => !isUpToDate(budget, ofApp(budget.metadata?.name)));
    return lagging ? JSON.stringify([lagging.metadata?.name, lagging.status]) : "";
  }

  async #running(): Promise<Map<string, number>> {
    const counts = new Map<string, number>();
    for (const pod of await this.#pods()) {
      if (pod.status?.phase !== "Running" || pod.metadata?.ownerReferences?.[0]?.kind === "DaemonSet") continue;
      counts.set(this.#workloadOf(pod), (counts.get(this.#workloadOf(pod)) ?? 0) + 1);
    }
    return counts;
  }

  async #clear(): Promise<void> {
    if (!this.#namespace) return;
    const within = `namespaces/${this.#namespace}`;
    const collections = [
      ...["deployments", "statefulsets", "daemonsets", "replicasets"].map((name) => `/apis/apps/v1/${within}/${name}`),
      `/apis/policy/v1/${within}/poddisruptionbudgets`,
      `/api/v1/${within}/pods`,
      `/api/v1/${within}/persistentvolumeclaims`,
      "/api/v1/persistentvolumes",
      "/api/v1/nodes",
    ];
    // A controller that has not yet seen its object go can make another pod.
    do {
      for (const collection of collections) await this.cluster.must("DELETE", `${collection}?gracePeriodSeconds=0`);
      await sleep(POLL_MS);
    } while ((await this.#pods()).length > 0);
  }

  #workloadOf({ metadata }: V1Pod): string {
    return `${this.#namespace}/${metadata?.labels?.app}`;
  }

  #pods(): Promise<V1Pod[]> {
    return this.controllers.pods(this.#namespace);
  }

  async #list<Item>(url: string): Promise<Item[]> {
    return (await this.cluster.must<{ items: Item[] }>("GET", url)).items;
  }
}

function isRunning({ status }: V1Pod): boolean {
  return status?.phase === "Running";
}

function isRefused({ spec, status }: V1Pod): boolean {
  return !spec?.nodeName && Boolean(status?.conditions?.some(({ reason }) => reason === "Unschedulable"));
}

/** A budget does not count a pod as healthy once it has granted that pod's eviction. */
function isUpToDate({ metadata, status }: V1PodDisruptionBudget, pods: readonly V1Pod[]): boolean {
  const healthy = pods.filter((pod) => isRunning(pod) && !status?.disruptedPods?.[pod.metadata?.name ?? ""]);
  return status?.observedGeneration === metadata?.generation && status?.currentHealthy === healthy.length;
}

function nodeOf({ name, allocatable, labels, taints }: NodeSketch, upgrade: Upgrade): RawNode {
  const { kubelet, labels: ofPlatform } = UPGRADES[upgrade];
  return rawNode(name, {
    kubelet,
    taints,
    labels: { "kubernetes.io/hostname": name, ...ofPlatform, ...labels },
    allocatable: { cpu: "2", memory: "8Gi", pods: "110", ...allocatable },
  });
}

/** Where the verdict and the real upgrade contradict each other. */
export function contradictionsIn({ readiness: { findings }, stalls, stranded }: Played): string[] {
  const aboutDrains = findings.filter(({ rule, severity }) => rule.startsWith("drain-") && severity !== "info");
  const blockers = aboutDrains.filter(({ rule, severity }) => rule === "drain-stranded" && severity === "blocker");
  const cameTrue = ({ title, subject, nodes }: (typeof findings)[number]): boolean =>
    title === "Drain will stall"
      ? stalls.some(({ node, workload }) => workload === subject && nodes.includes(node))
      : stranded.includes(subject ?? "");
  // A budget has the name of its workload. A warning about another workload does not excuse a stall.
  const wasNamed = (workload: string): boolean => aboutDrains.some(({ subject }) => subject === workload);
  return [
    ...blockers
      .filter((blocker) => !cameTrue(blocker))
      .map(({ subject, message }) => `false alarm ${subject}: ${message}`),
    ...stalls.filter(({ workload }) => !wasNamed(workload)).map(({ node, workload }) => `${workload} stalled ${node}`),
    ...stranded.filter((workload) => !wasNamed(workload)).map((workload) => `${workload} was stranded`),
  ];
}
