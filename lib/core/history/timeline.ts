import type { ComponentPod } from "@/lib/core/model/component-pod";
import { complete } from "@/lib/core/model/evidence";
import { kubeProxyLookup } from "@/lib/core/model/kube-proxy";
import { type ClusterNode, poolOrRole, type ReportedNode } from "@/lib/core/model/node";
import { nodeOf } from "@/lib/core/platforms/node-of";
import { type Period, unrecordedBetween } from "./coverage";
import { changedFields, NO_KUBE_PROXY, NODE_FIELD_KEYS, versionsOf } from "./node-fields";

/** All that history keeps of a node at one time. */
export interface NodeState {
  readonly node: ReportedNode;
  readonly proxies: readonly ComponentPod[];
}

/** One node, from when it joined to when it left. Several nodes can have had the same name in turn. */
export interface NodeLife {
  /** Oldest first. */
  readonly states: readonly (NodeState & { readonly at: number })[];
  readonly gone: number | null;
}

export interface TimelineEntry {
  readonly at: number;
  /** Nothing was recorded between this time and `at`, so the change happened somewhere in between. */
  readonly unseenSince: number | null;
  readonly event: "first-seen" | "joined" | "changed" | "left";
  readonly fields: readonly { readonly field: string; readonly from: string | null; readonly to: string }[];
}

export interface Timeline {
  /** Newest first. */
  readonly entries: readonly TimelineEntry[];
  /** There were more changes than are listed. */
  readonly hasMore: boolean;
}

/** A period in which a node kept its pool and versions. */
export interface VersionSpan {
  /** The node as it was at `since`. */
  readonly node: ClusterNode;
  readonly since: number;
  /** Null while it lasts. */
  readonly until: number | null;
}

const FIELDS = [...NODE_FIELD_KEYS, "pool", "status"] as const;
const SPAN_FIELDS = FIELDS.filter((field) => field !== "status" && field !== "kubeProxy");
type Values = Record<(typeof FIELDS)[number], string | null>;

/** What happened under one node name, newest first. */
export function timelineOf(lives: readonly NodeLife[], periods: readonly Period[]): TimelineEntry[] {
  const start = periods[0]?.since ?? 0;
  const unrecorded = unrecordedBetween(periods, start, periods.at(-1)?.until ?? 0);
  const unseenSince = new Map(unrecorded.map(({ since, until }) => [until, since]));
  const entry = (at: number, event: TimelineEntry["event"], fields: TimelineEntry["fields"]): TimelineEntry => ({
    at: Math.max(at, start),
    unseenSince: unseenSince.get(at) ?? null,
    event,
    fields,
  });
  const entries = lives.flatMap(({ states, gone }) => {
    let known: Values | null = null;
    const events = states.flatMap((state) => {
      const before = known;
      known = valuesOf(state, before);
      if (!before) {
        const kubelet = { field: "kubelet", from: null, to: known.kubelet ?? "" };
        return entry(state.at, state.at <= start ? "first-seen" : "joined", kubelet.to ? [kubelet] : []);
      }
      const changed = changedFields(FIELDS, before, known);
      return changed.length > 0 ? entry(state.at, "changed", changed) : [];
    });
    return gone === null ? events : [...events, entry(gone, "left", [])];
  });
  return entries.reverse();
}

export function versionSpansOf({ states, gone }: NodeLife): VersionSpan[] {
  let known: Values | null = null;
  const starts = states.filter((state) => {
    const before = known;
    known = valuesOf(state, before);
    return !before || changedFields(SPAN_FIELDS, before, known).length > 0;
  });
  return starts.map(({ node, at }, index) => ({ node: nodeOf(node), since: at, until: starts[index + 1]?.at ?? gone }));
}

function valuesOf({ node: reported, proxies }: NodeState, before: Values | null): Values {
  const node = nodeOf(reported);
  const versions = versionsOf(node, { kubeProxyOf: kubeProxyLookup(complete(proxies)) });
  // A kube-proxy pod is absent for a moment whenever it is replaced. The earlier version is kept meanwhile, so that
  // only the new version shows as a change.
  const kubeProxy = versions.kubeProxy === NO_KUBE_PROXY ? (before?.kubeProxy ?? null) : versions.kubeProxy;
  return { ...versions, kubeProxy, pool: poolOrRole(node), status: node.status };
}
