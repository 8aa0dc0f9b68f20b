// Works out from the registry who manages a node, and which platform a node or a cluster runs on.

import { countBy, least } from "@/lib/core/common/collections";
import { interned } from "@/lib/core/common/interned";
import type { Cluster } from "@/lib/core/model/cluster";
import type { ComponentPod } from "@/lib/core/model/component-pod";
import type { ClusterNode, ReportedNode } from "@/lib/core/model/node";
import type { NodeClues, NodeManager, Platform } from "@/lib/core/model/platform";
import { generic } from "./generic";
import { MANAGERS, PLATFORMS } from "./registry";

export interface Membership {
  readonly manager: NodeManager | null;
  readonly pool: string | null;
  readonly providerPool: string | null;
}

export function membershipOf(node: ReportedNode): Membership {
  const labelledPool = ({ poolLabels }: NodeManager): string | null => {
    const label = poolLabels.find((key) => node.labels[key]);
    return label === undefined ? null : (node.labels[label] ?? null);
  };
  const labelled = MANAGERS.find((manager) => manager.claims?.(node)) ?? MANAGERS.find(labelledPool);
  if (labelled) {
    const pool = labelledPool(labelled);
    return { manager: labelled, pool, providerPool: pool };
  }
  const manager = MANAGERS.find((each) => each.poolFromAnnotations?.(node)) ?? null;
  return { manager, pool: manager?.poolFromAnnotations?.(node) ?? null, providerPool: null };
}

const platformOfVersion = interned(
  (version: string): Platform | null => PLATFORMS.find(({ versionStamp }) => versionStamp?.test(version)) ?? null,
);

/** The platform that a node's own version, labels or annotations indicate. */
export function platformOfNode(node: NodeClues): Platform | null {
  const recognises = (platform: Platform): boolean =>
    platform.recognises?.(node) ?? (node.manager !== null && platform.managers.includes(node.manager));
  return platformOfVersion(node.nodeInfo.kubeletVersion ?? "") ?? PLATFORMS.find(recognises) ?? null;
}

export interface ClusterClues {
  readonly serverVersion: string;
  readonly nodes: readonly ClusterNode[];
  readonly apiServerPod: ComponentPod | null;
}

export function recognisePlatform(clues: ClusterClues): Pick<Cluster, "platform" | "suspectedPlatform" | "selfHosted"> {
  const { nodes, apiServerPod } = clues;
  const selfHosted = apiServerPod !== null || nodes.some((node) => node.isControlPlane);
  const platform = platformOfCluster(clues, selfHosted);
  // If an API server's pod was read, it would have shown the installer, so no platform is suspected.
  const suspected = platform || apiServerPod ? undefined : PLATFORMS.find((each) => each.mayHaveInstalled?.(nodes));
  return { platform: platform ?? generic, suspectedPlatform: suspected ?? null, selfHosted };
}

function platformOfCluster(
  { serverVersion, nodes, apiServerPod }: ClusterClues,
  selfHosted: boolean,
): Platform | undefined {
  const masters = nodes.filter((node) => node.isControlPlane);
  const votes = countBy(masters.length > 0 ? masters : nodes, (node) => node.platformHint);
  votes.delete(null);
  const named = platformOfVersion(serverVersion) ?? least(votes, (a, b) => b[1] - a[1])?.[0];
  // Providers' builds also run on people's own machines (EKS Anywhere, Bottlerocket under kubeadm).
  if (named && !(named.hosted && selfHosted)) return named;
  return apiServerPod ? PLATFORMS.find((platform) => platform.installed?.(apiServerPod)) : undefined;
}
