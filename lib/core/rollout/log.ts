import { DAY_MS, HOUR_MS } from "@/lib/core/common/durations";
import { type Side, sideFrom } from "@/lib/core/diff/side";
import { changedFields, fieldInWords, versionsOf } from "@/lib/core/history/node-fields";
import type { Cluster } from "@/lib/core/model/cluster";
import { missing } from "@/lib/core/model/evidence";
import { kubeProxyLookup } from "@/lib/core/model/kube-proxy";
import type { ClusterNode } from "@/lib/core/model/node";
import { serviceStateOf } from "@/lib/core/model/service";
import { type VersionCounts, versionCounts } from "@/lib/core/model/version-counts";
import { MOST_CHANGES, ROLLED_KEYS } from "./keys";

export interface Sample {
  readonly at: number;
  readonly counts: VersionCounts;
}

export interface NodeEvent {
  readonly id: number;
  readonly at: number;
  /** Null for the control plane. */
  readonly node: string | null;
  readonly kind: "joined" | "left" | "version" | "cordoned" | "uncordoned" | "ready" | "not-ready";
  readonly text: string;
}

type NewEvent = Omit<NodeEvent, "id" | "at">;

/** The cluster at an earlier time. Most are never looked at, so the side is made when it is asked for. */
interface Checkpoint {
  readonly at: number;
  side(): Side;
}

export const MOST_SAMPLES = 240;
/** How far back to look for a pool's earlier size. An older drop is more likely a resize than an unfinished upgrade. */
export const LOOK_BACK_MS = DAY_MS;
/** Only nodes are kept, since a day of pods would take too much memory. */
const WITHOUT_PODS = { kubeProxyOf: kubeProxyLookup(missing("no-input", "Earlier pods are not kept.")) };

/** What a cluster's nodes have reported since it was first read, in bounded memory. */
export class RolloutLog {
  samples: Sample[] = [];
  /** Oldest first. */
  changes: NodeEvent[] = [];
  private checkpoints: Checkpoint[] = [];
  private readonly nodes = new Map<string, ClusterNode>();
  private controlPlane: string | null = null;
  private readonly firstSeenOut = new Map<string, number>();
  private nextId = 0;
  private sampleSpacing = 1000;

  record(cluster: Cluster, at: number): void {
    const nodes = cluster.realNodes;
    const controlPlane = cluster.controlPlane?.apiServers[0].version.raw;
    const isFirst = this.samples.length === 0;
    const found: NewEvent[] = [];
    if (this.controlPlane && controlPlane && controlPlane !== this.controlPlane) {
      found.push({ node: null, kind: "version", text: `${this.controlPlane} → ${controlPlane}` });
    }
    for (const node of nodes) {
      const old = this.nodes.get(node.name);
      if (old === node) continue;
      this.nodes.set(node.name, node);
      if (!isFirst) found.push(...eventsOf(old, node));
      if (serviceStateOf(node) === "in-service") this.firstSeenOut.delete(node.name);
      else if (!this.firstSeenOut.has(node.name)) this.firstSeenOut.set(node.name, at);
    }
    if (this.nodes.size > nodes.length) found.push(...this.forgetAllBut(nodes));

    this.controlPlane = controlPlane ?? this.controlPlane;
    if (!isFirst && found.length === 0) return;
    const events = found.map((event) => ({ ...event, id: this.nextId++, at }));
    this.changes = [...this.changes, ...events].slice(-MOST_CHANGES);
    this.sample(nodes, at);
    this.checkpoints = lastOfEachPeriod(this.checkpointsSince(at - LOOK_BACK_MS), checkpointOf(cluster, at), HOUR_MS);
  }

  /**
   * Adds what an earlier run of the server recorded, ahead of this run's samples. `first` is the cluster at the first
   * of those samples.
   */
  recall(samples: readonly Sample[], first: Side | null, outOfServiceSince: ReadonlyMap<string, number>): void {
    // Thin the samples: keep the oldest, and every nth counting back from the newest.
    const nth = Math.ceil(samples.length / (MOST_SAMPLES / 2));
    const thinned = samples.filter((_, index) => index === 0 || (samples.length - 1 - index) % nth === 0);
    this.samples = [...thinned, ...this.samples];
    if (first) this.checkpoints.unshift({ at: Date.parse(first.at), side: () => first });
    for (const [name, at] of outOfServiceSince) this.firstSeenOut.set(name, at);
  }

  /** When the node was first seen in its current period out of service. */
  outOfServiceSince({ name }: ClusterNode): number | null {
    return this.firstSeenOut.get(name) ?? null;
  }

  /**
   * The cluster as it was first seen in the last day. It is used when there is no baseline, so that a pool whose old
   * nodes leave before the new ones join is not taken as done.
   */
  firstSeen(now: number): Side | null {
    const [first] = this.checkpointsSince(now - LOOK_BACK_MS);
    return first ? { ...first.side(), at: new Date(Math.max(first.at, now - LOOK_BACK_MS)).toISOString() } : null;
  }

  /** The checkpoints after `time`, and the one that was in force at that time. */
  private checkpointsSince(time: number): Checkpoint[] {
    const inForce = this.checkpoints.findLastIndex(({ at }) => at <= time);
    return this.checkpoints.slice(Math.max(0, inForce));
  }

  private forgetAllBut(nodes: readonly ClusterNode[]): NewEvent[] {
    const present = new Set(nodes);
    const gone = [...this.nodes.values()].filter((node) => !present.has(node));
    for (const { name } of gone) {
      this.nodes.delete(name);
      this.firstSeenOut.delete(name);
    }
    return gone.map(({ name, kubelet }) => ({ node: name, kind: "left", text: `left, on ${kubelet.raw}` }));
  }

  private sample(nodes: readonly ClusterNode[], at: number): void {
    this.samples = lastOfEachPeriod(this.samples, { at, counts: versionCounts(nodes) }, this.sampleSpacing);
    if (this.samples.length <= MOST_SAMPLES) return;
    // When there are too many samples, every second one is dropped, so that they still cover the whole time.
    this.samples = this.samples.filter((_, index, { length }) => index % 2 === 0 || index === length - 1);
    this.sampleSpacing *= 2;
  }
}

/** Adds an item. It replaces the last item if both are in the same period, but the very first item is always kept. */
function lastOfEachPeriod<Item extends { at: number }>(items: readonly Item[], item: Item, period: number): Item[] {
  const isReplaced = ({ at }: Item, index: number): boolean =>
    index > 0 && index === items.length - 1 && Math.floor(at / period) === Math.floor(item.at / period);
  return [...items.filter((each, index) => !isReplaced(each, index)), item];
}

function checkpointOf({ uid, server, controlPlane, realNodes: nodes }: Cluster, at: number): Checkpoint {
  const cluster = { uid, server, controlPlane, nodes, ...WITHOUT_PODS };
  return { at, side: () => sideFrom("", new Date(at).toISOString(), cluster) };
}

function eventsOf(old: ClusterNode | undefined, node: ClusterNode): NewEvent[] {
  const event = (kind: NodeEvent["kind"], text: string): NewEvent => ({ node: node.name, kind, text });
  if (!old) return [event("joined", `joined, on ${node.kubelet.raw}`)];
  const changed = changedFields(
    [...ROLLED_KEYS, "nodeImage"],
    versionsOf(old, WITHOUT_PODS),
    versionsOf(node, WITHOUT_PODS),
  );
  const events = changed.map(({ field, from, to }) => event("version", `${fieldInWords(field)} ${from} → ${to}`));
  if (old.cordoned !== node.cordoned) {
    events.push(node.cordoned ? event("cordoned", "cordoned") : event("uncordoned", "uncordoned"));
  } else if (serviceStateOf(old) !== "draining" && serviceStateOf(node) === "draining") {
    events.push(event("cordoned", "began to drain"));
  }
  if (old.ready !== node.ready) {
    events.push(node.ready ? event("ready", "became Ready") : event("not-ready", "stopped being Ready"));
  }
  return events;
}
