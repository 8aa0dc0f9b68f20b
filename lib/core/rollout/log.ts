import { DAY_MS } from "@/lib/core/common/durations";
import type { Cluster } from "@/lib/core/model/cluster";
import type { ClusterNode } from "@/lib/core/model/node";
import { serviceOf } from "@/lib/core/model/service";
import { type VersionCounts, versionCounts } from "@/lib/core/model/version-counts";
import { type Baseline, type PoolSize, poolSizes } from "./baseline";
import { MOST_CHANGES, ROLLED_KEYS } from "./keys";

export interface Sample {
  readonly at: number;
  readonly counts: VersionCounts;
  /** Both are null for a sample of an earlier run, until they are needed. */
  readonly pools: PoolSize[] | null;
  readonly controlPlane: string | null;
}

export interface NodeEvent {
  readonly id: number;
  readonly at: number;
  /** Null for the control plane. */
  readonly node: string | null;
  readonly kind: "joined" | "left" | "version" | "cordoned" | "uncordoned" | "ready" | "not-ready";
  readonly text: string;
}

type Sighting = Omit<NodeEvent, "id" | "at">;

export const MOST_SAMPLES = 240;
/** Over a longer time, a pool that is smaller has more likely been resized than been left short by an upgrade. */
export const LOOK_BACK_MS = DAY_MS;

/** What a cluster's nodes have reported since it was first read, in bounded memory. */
export class RolloutLog {
  samples: Sample[] = [];
  /** Oldest first. */
  changes: NodeEvent[] = [];
  private readonly nodes = new Map<string, ClusterNode>();
  private controlPlane: string | null = null;
  private readonly firstSeenOut = new Map<string, number>();
  private nextId = 0;
  private sampleSpacing = 1000;

  record(nodes: readonly ClusterNode[], controlPlane: string | null, at: number): void {
    const isFirst = this.samples.length === 0;
    const found: Sighting[] = [];
    if (this.controlPlane && controlPlane && controlPlane !== this.controlPlane) {
      found.push({ node: null, kind: "version", text: `${this.controlPlane} → ${controlPlane}` });
    }
    for (const node of nodes) {
      const old = this.nodes.get(node.name);
      if (old === node) continue;
      this.nodes.set(node.name, node);
      if (!isFirst) found.push(...changesOf(old, node));
      if (serviceOf(node) === "in-service") this.firstSeenOut.delete(node.name);
      else if (!this.firstSeenOut.has(node.name)) this.firstSeenOut.set(node.name, at);
    }
    if (this.nodes.size > nodes.length) found.push(...this.forgetAllBut(nodes));

    this.controlPlane = controlPlane ?? this.controlPlane;
    this.changes = [...this.changes, ...found.map((change) => ({ ...change, id: this.nextId++, at }))].slice(
      -MOST_CHANGES,
    );
    if (isFirst || found.length > 0) this.sample(nodes, at);
  }

  /** Puts what an earlier run saw before this one's own. */
  recall(samples: readonly Sample[], outOfServiceSince: ReadonlyMap<string, number>): void {
    // The oldest is kept, and of the rest every nth counted from the newest.
    const nth = Math.ceil(samples.length / (MOST_SAMPLES / 2));
    const thinned = samples.filter((_, index) => index === 0 || (samples.length - 1 - index) % nth === 0);
    this.samples = [...thinned, ...this.samples];
    for (const [name, at] of outOfServiceSince) this.firstSeenOut.set(name, at);
  }

  /** When a node was first seen out of service, since it was last in it. */
  outOfServiceSince({ name }: ClusterNode): number | null {
    return this.firstSeenOut.get(name) ?? null;
  }

  /**
   * The pools as they were first seen in the last day with a node on a version that is being left. It stands in for
   * a baseline, so that a pool whose old nodes go before the new ones join is not taken as done.
   */
  beforeRollout(
    isOutdated: (counts: Sample["counts"]) => boolean,
    now: number,
    clusterAt: (at: number) => Cluster | null,
  ): Baseline | null {
    const inForce = this.samples.findLastIndex(({ at }) => at <= now - LOOK_BACK_MS);
    const index = this.samples.findIndex(({ counts }, each) => each >= inForce && isOutdated(counts));
    let start = this.samples[index];
    const recalled = start && !start.pools && clusterAt(start.at);
    if (start && recalled) {
      const controlPlane = recalled.controlPlane?.apiServers[0].version.raw ?? null;
      start = { ...start, pools: poolSizes(recalled.realNodes), controlPlane };
      this.samples[index] = start;
    }
    if (!start?.pools) return null;
    return {
      takenAt: new Date(Math.max(start.at, now - LOOK_BACK_MS)).toISOString(),
      controlPlane: start.controlPlane ? [start.controlPlane] : [],
      pools: start.pools,
      nodesLack: null,
      kubeProxy: [],
      addons: [],
      workloads: null,
      podsLack: null,
    };
  }

  private forgetAllBut(nodes: readonly ClusterNode[]): Sighting[] {
    const present = new Set(nodes);
    const gone = [...this.nodes.values()].filter((node) => !present.has(node));
    for (const { name } of gone) {
      this.nodes.delete(name);
      this.firstSeenOut.delete(name);
    }
    return gone.map(({ name, kubelet }) => ({ node: name, kind: "left", text: `left, on ${kubelet.raw}` }));
  }

  private sample(nodes: readonly ClusterNode[], at: number): void {
    const previous = this.samples.at(-2);
    // The last sample is the present state. It is overwritten until enough time has passed since the sample before it.
    if (previous && (this.samples.at(-1)?.at ?? 0) - previous.at < this.sampleSpacing) this.samples.pop();
    this.samples.push({ at, counts: versionCounts(nodes), pools: poolSizes(nodes), controlPlane: this.controlPlane });
    if (this.samples.length <= MOST_SAMPLES) return;
    // When there are too many samples, every second one is dropped, so that they still cover the whole time.
    this.samples = this.samples.filter((_, index, { length }) => index % 2 === 0 || index === length - 1);
    this.sampleSpacing *= 2;
  }
}

function changesOf(old: ClusterNode | undefined, node: ClusterNode): Sighting[] {
  const change = (kind: NodeEvent["kind"], text: string): Sighting => ({ node: node.name, kind, text });
  if (!old) return [change("joined", `joined, on ${node.kubelet.raw}`)];
  const changes = ROLLED_KEYS.filter((key) => old[key].raw !== node[key].raw).map((key) =>
    change("version", `${key === "os" ? "OS" : key} ${old[key].raw} → ${node[key].raw}`),
  );
  if (old.cordoned !== node.cordoned)
    changes.push(node.cordoned ? change("cordoned", "cordoned") : change("uncordoned", "uncordoned"));
  else if (serviceOf(old) !== "draining" && serviceOf(node) === "draining")
    changes.push(change("cordoned", "began to drain"));
  if (old.ready !== node.ready)
    changes.push(node.ready ? change("ready", "became Ready") : change("not-ready", "stopped being Ready"));
  return changes;
}
