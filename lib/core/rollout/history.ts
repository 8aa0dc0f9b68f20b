import { countBy } from "@/lib/core/common/collections";
import type { ClusterNode } from "@/lib/core/model/node";

/** What a rollout can be followed by. kube-proxy rolls with its DaemonSet, not with nodes. */
export const ROLLED_KEYS = ["kubelet", "kernel", "os", "runtime"] as const;
export type RolledKey = (typeof ROLLED_KEYS)[number];

export interface Sample {
  readonly at: number;
  /** Nodes by raw version. */
  readonly counts: Record<RolledKey, ReadonlyMap<string, number>>;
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
export const MOST_CHANGES = 200;

/** What a cluster's nodes have reported since it was first read, in bounded memory. */
export class RolloutHistory {
  samples: Sample[] = [];
  /** Oldest first. */
  changes: NodeEvent[] = [];
  private readonly nodes = new Map<string, ClusterNode>();
  private controlPlane: string | null = null;
  private readonly firstSeenCordoned = new Map<string, number>();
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
      if (!node.cordoned) this.firstSeenCordoned.delete(node.name);
      else if (!old?.cordoned) this.firstSeenCordoned.set(node.name, at);
    }
    if (this.nodes.size > nodes.length) found.push(...this.forgetAllBut(nodes));

    this.controlPlane = controlPlane ?? this.controlPlane;
    this.changes = [...this.changes, ...found.map((change) => ({ ...change, id: this.nextId++, at }))].slice(
      -MOST_CHANGES,
    );
    if (isFirst || found.length > 0) this.sample(nodes, at);
  }

  /** Since when a node has been in this state: the time on its taint, or else when it was first seen that way. */
  cordonedSince(node: ClusterNode): number | null {
    if (!node.cordoned) return null;
    return Date.parse(node.cordonedAt ?? "") || (this.firstSeenCordoned.get(node.name) ?? null);
  }

  private forgetAllBut(nodes: readonly ClusterNode[]): Sighting[] {
    const present = new Set(nodes);
    const gone = [...this.nodes.values()].filter((node) => !present.has(node));
    for (const { name } of gone) {
      this.nodes.delete(name);
      this.firstSeenCordoned.delete(name);
    }
    return gone.map(({ name, kubelet }) => ({ node: name, kind: "left", text: `left, on ${kubelet.raw}` }));
  }

  private sample(nodes: readonly ClusterNode[], at: number): void {
    const count = (key: RolledKey): Map<string, number> => countBy(nodes, (node) => node[key].raw);
    const previous = this.samples.at(-2);
    // The last sample is the present state. It is overwritten until enough time has passed since the sample before it.
    if (previous && (this.samples.at(-1)?.at ?? 0) - previous.at < this.sampleSpacing) this.samples.pop();
    this.samples.push({
      at,
      counts: { kubelet: count("kubelet"), kernel: count("kernel"), os: count("os"), runtime: count("runtime") },
    });
    if (this.samples.length <= MOST_SAMPLES) return;
    // When there are too many samples, every second one is dropped, so that they still cover the whole time.
    this.samples = this.samples.filter((_, index) => index % 2 === 0);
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
  if (old.ready !== node.ready)
    changes.push(node.ready ? change("ready", "became Ready") : change("not-ready", "stopped being Ready"));
  return changes;
}
