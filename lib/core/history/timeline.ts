import type { ComponentPod } from "@/lib/core/model/component-pod";
import { complete } from "@/lib/core/model/evidence";
import { kubeProxyLookup } from "@/lib/core/model/kube-proxy";
import { poolOrRole, type ReportedNode } from "@/lib/core/model/node";
import { nodeOf } from "@/lib/core/platforms/node-of";
import { gapsBetween, type Period } from "./coverage";
import { NO_KUBE_PROXY, NODE_FIELD_KEYS, NODE_FIELDS } from "./node-fields";

/** All that history keeps of a node at one time. */
export interface NodeState {
  readonly node: ReportedNode;
  readonly proxies: readonly ComponentPod[];
}

/** A node from its joining to its leaving. Several can have had one name. */
export interface NodeLife {
  /** Oldest first. */
  readonly states: readonly (NodeState & { readonly at: number })[];
  readonly gone: number | null;
}

export interface TimelineEntry {
  readonly at: number;
  /** It happened in a gap that began then, and was only seen at `at`. */
  readonly unseenSince: number | null;
  readonly event: "first-seen" | "joined" | "changed" | "left";
  readonly fields: readonly { readonly field: string; readonly from: string | null; readonly to: string }[];
}

/** What happened under one node name, newest first. */
export function timelineOf(lives: readonly NodeLife[], watches: readonly Period[]): TimelineEntry[] {
  const start = watches[0]?.since ?? 0;
  const gaps = new Map(gapsBetween(watches, start, watches.at(-1)?.until ?? 0).map((gap) => [gap.until, gap.since]));
  const entry = (at: number, event: TimelineEntry["event"], fields: TimelineEntry["fields"]): TimelineEntry => ({
    at: Math.max(at, start),
    unseenSince: gaps.get(at) ?? null,
    event,
    fields,
  });
  const entries = lives.flatMap(({ states, gone }) => {
    let known: ReadonlyMap<string, string> | null = null;
    const events = states.flatMap((state) => {
      const before = known;
      known = valuesOf(state, before);
      const fields = [...known].map(([field, to]) => ({ field, from: before?.get(field) ?? null, to }));
      if (!before) return entry(state.at, state.at <= start ? "first-seen" : "joined", fields.slice(0, 1));
      const changed = fields.filter(({ from, to }) => from !== to);
      return changed.length > 0 ? entry(state.at, "changed", changed) : [];
    });
    return gone === null ? events : [...events, entry(gone, "left", [])];
  });
  return entries.reverse();
}

/** The kubelet comes first. */
function valuesOf(
  { node: reported, proxies }: NodeState,
  before: ReadonlyMap<string, string> | null,
): Map<string, string> {
  const node = nodeOf(reported);
  const cluster = { kubeProxyOf: kubeProxyLookup(complete(proxies)) };
  const versions = NODE_FIELD_KEYS.flatMap((field) => {
    const value = NODE_FIELDS[field](node, cluster);
    // A kube-proxy pod is away for a moment whenever it is replaced, and the news is the version that comes back.
    const shown = value === NO_KUBE_PROXY ? before?.get(field) : value;
    return shown ? [[field, shown] as const] : [];
  });
  return new Map([...versions, ["pool", poolOrRole(node)], ["status", node.status]]);
}
