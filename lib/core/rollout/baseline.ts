import * as z from "zod";
import { installedAddons } from "@/lib/core/addons/installed";
import { countBy, groupBy, unique } from "@/lib/core/common/collections";
import { type Capture, evidenceOf } from "@/lib/core/evidence/capture";
import type { Cluster } from "@/lib/core/model/cluster";
import { lackOf } from "@/lib/core/model/evidence";
import { type ClusterNode, poolOrRole } from "@/lib/core/model/node";
import { parseServerVersion } from "@/lib/core/model/server-version";
import type { Catalogue } from "@/lib/core/reference/addons/catalogue";
import { compareNatural } from "@/lib/core/versions/version";
import { workloadsIn } from "./workloads";

const poolSchema = z.object({
  name: z.string(),
  nodes: z.number(),
  /** Its manager adds and removes nodes as pods need them, so it has no size to keep. */
  elastic: z.boolean(),
  kubelets: z.array(z.tuple([z.string(), z.number()])),
});

/** What a cluster was before an upgrade, in just enough detail to tell afterwards whether anything is worse. */
export const baselineSchema = z.object({
  takenAt: z.string(),
  controlPlane: z.array(z.string()),
  pools: z.array(poolSchema),
  /** Why the pools may be larger than this says. */
  nodesLack: z.string().nullable(),
  kubeProxy: z.array(z.string()),
  addons: z.array(z.object({ name: z.string(), version: z.string().nullable() })),
  /** Null if pods were never part of it. */
  workloads: z.array(z.object({ kind: z.string(), name: z.string(), ready: z.number(), pods: z.number() })).nullable(),
  /** Why there may have been more workloads. */
  podsLack: z.string().nullable(),
});

export type Baseline = z.infer<typeof baselineSchema>;
export type PoolSize = z.infer<typeof poolSchema>;

export function baselineOf(cluster: Cluster, capture: Capture, catalogue: Catalogue): Baseline {
  const pods = evidenceOf(capture, "pods");
  const workloads = [...workloadsIn(pods.items).values()];
  return {
    takenAt: capture.capturedAt,
    controlPlane: controlPlaneVersions(cluster),
    pools: poolSizes(cluster.realNodes),
    nodesLack: nodesLackOf(capture),
    kubeProxy: inOrder(cluster.realNodes.map((node) => cluster.kubeProxyOf(node).version.raw).filter(Boolean)),
    addons: installedAddons(pods.items, cluster.platform, catalogue).map(({ definition, version }) => ({
      name: definition.name,
      version,
    })),
    workloads: workloads.map(({ kind, name, ready, pods }) => ({ kind, name, ready, pods: pods.length })),
    podsLack: lackOf(pods)?.reason ?? null,
  };
}

export function poolSizes(nodes: readonly ClusterNode[]): PoolSize[] {
  return [...groupBy(nodes, poolOrRole)].map(([name, members]) => ({
    name,
    nodes: members.length,
    elastic: members.every(({ manager }) => manager?.replacesOnDrift || manager?.onePodPerNode),
    kubelets: [...countBy(members, ({ kubelet }) => kubelet.raw)].sort(([a], [b]) => compareNatural(a, b)),
  }));
}

export function controlPlaneVersions({ controlPlane, server }: Cluster): string[] {
  const answered = server.items.map((reported) => parseServerVersion(reported).binary);
  const others = (controlPlane?.apiServers ?? [])
    .map(({ version }) => version)
    .filter(({ version }) => !answered.some((each) => each.version === version));
  return inOrder([...answered, ...others].map(({ raw }) => raw));
}

/** Why a capture may not hold every node. */
export function nodesLackOf(capture: Capture): string | null {
  const nodes = evidenceOf(capture, "nodes");
  return lackOf(nodes)?.reason ?? nodes.doubts?.[0]?.message ?? null;
}

function inOrder(versions: readonly string[]): string[] {
  return unique(versions).sort(compareNatural);
}

export interface Shortfall {
  readonly pool: string;
  readonly before: number;
  readonly now: number;
}

/**
 * The fixed pools that are smaller than they were. Pools that are gone count as replaced when new ones have as many
 * nodes, since that is how some upgrades are done.
 */
export function shortfallsOf(
  before: readonly PoolSize[],
  now: readonly PoolSize[],
  except: readonly string[] = [],
): Shortfall[] {
  const sizes = new Map(now.map(({ name, nodes }) => [name, nodes]));
  const known = new Set(before.map(({ name }) => name));
  const sum = (pools: readonly PoolSize[]): number => pools.reduce((total, { nodes }) => total + nodes, 0);
  const fixed = before.filter(({ elastic }) => !elastic);
  const areReplaced =
    sum(now.filter(({ name }) => !known.has(name))) >= sum(fixed.filter(({ name }) => !sizes.has(name)));
  return fixed
    .filter(({ name }) => sizes.has(name) || !areReplaced)
    .map(({ name, nodes }) => ({ pool: name, before: nodes, now: sizes.get(name) ?? 0 }))
    .filter(({ pool, before, now }) => now < before && !except.includes(pool));
}
