// A baseline records a cluster before an upgrade: its `Side` of a comparison, with its workloads counted.
import { addonsFoundIn } from "@/lib/core/addons/found";
import { append, countBy } from "@/lib/core/common/collections";
import { addonsOf, doubtsOf, realNodesOf, type Side, type SideNode, sideFrom } from "@/lib/core/diff/side";
import { type Capture, evidenceOf } from "@/lib/core/evidence/capture";
import type { Cluster } from "@/lib/core/model/cluster";
import { lackOf } from "@/lib/core/model/evidence";
import type { Catalogue } from "@/lib/core/reference/addons/catalogue";
import { currentNodeGroups, nodeGroupsByPool } from "@/lib/core/rehearsal/node-groups";
import { workloadsIn } from "./workloads";

export function baselineOf(name: string, cluster: Cluster, capture: Capture, catalogue: Catalogue): Side {
  const pods = evidenceOf(capture, "pods");
  const items = [...workloadsIn(pods.items).values()].map((each) => ({ ...each, pods: each.pods.length }));
  return sideFrom(name, capture.capturedAt, cluster, {
    doubts: doubtsOf(capture),
    addons: addonsOf(addonsFoundIn(capture, cluster.platform, catalogue)),
    workloads: { items, lack: lackOf(pods)?.reason ?? null, countedLate: false },
  });
}

/**
 * The baseline for an upgrade that has already begun. `earlier` is an earlier view of the cluster, if there is one.
 * Today's workloads are recorded, so that any further loss shows. A workload that is already down is left out: the
 * upgrade may have broken it, and a baseline would excuse that.
 */
export function lateBaselineOf(now: Side, earlier: Side | null): Side {
  const { items = [], lack = null } = now.workloads ?? {};
  const workloads = { items: items.filter(({ ready }) => ready > 0), lack, countedLate: true };
  return { ...(earlier ?? { ...now, addons: null }), workloads };
}

export interface Shortfall {
  readonly pool: string;
  readonly before: number;
  readonly now: number;
}

/**
 * The pools of fixed size that have fewer nodes than before. Pools that are gone count as replaced if new pools have as
 * many nodes, since some upgrades are done that way.
 */
export function shortfallsOf(baseline: Side | null, after: Side): Shortfall[] {
  const sizesOf = (nodes: readonly SideNode[]): Map<string, number> => countBy(nodes, ({ pool }) => pool);
  const [old, nodes] = [baseline ? realNodesOf(baseline) : [], realNodesOf(after)];
  const [before, now] = [sizesOf(old), sizesOf(nodes)];
  const fixed = sizesOf(old.filter(({ elastic }) => !elastic));
  const areReplaced =
    nodes.filter(({ pool }) => !before.has(pool)).length >=
    old.filter(({ pool }) => fixed.has(pool) && !now.has(pool)).length;
  return [...before]
    .map(([pool, size]) => ({ pool, before: size, now: now.get(pool) ?? 0 }))
    .filter(({ pool, before, now }) => fixed.has(pool) && now < before && (now > 0 || !areReplaced));
}

/**
 * Drops a shortfall if Cluster Autoscaler's status gives the pool's present size, and that is not below its minimum.
 */
export function withoutScaleDowns(shortfalls: readonly Shortfall[], after: Side, capture: Capture): Shortfall[] {
  if (shortfalls.length === 0) return [];
  const pools = new Map(shortfalls.map(({ pool }): [string, string[]] => [pool, []]));
  for (const { pool, name } of realNodesOf(after)) append(pools, pool, name);
  const groups = currentNodeGroups(evidenceOf(capture, "autoscalerStatus").items, capture.capturedAt);
  const scaled = nodeGroupsByPool(groups, pools);
  return shortfalls.filter(({ pool }) => !scaled.get(pool)?.every(({ size, minSize }) => size >= minSize));
}
