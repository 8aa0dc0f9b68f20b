// What a patch target or a roll adds to a plan, besides the moves of nodes.

import type { Cluster } from "@/lib/core/model/cluster";
import { isWithinMinor, type Move } from "@/lib/core/model/move";
import { ALL_POOLS, isRolled } from "@/lib/core/model/roll";
import type { Minor } from "@/lib/core/versions/kubernetes";
import {
  controlPlaneStanding,
  formatTargetVersion,
  type PatchRelease,
  standingOf,
} from "@/lib/core/versions/target-version";
import type { PlanOptions } from "./moves";
import type { Goal } from "./units";

/**
 * The goal of a plan. Where one release holds the control plane and every node's OS, as on OpenShift, patching any part
 * rolls every pool.
 */
export function goalFor(cluster: Cluster, minor: Minor, { release = null, roll = [] }: PlanOptions): Goal {
  const takesRelease =
    cluster.platform.playbook.patching === "one-release" &&
    (lacksRelease(cluster, release) || cluster.realNodes.some((node) => isRolled(node, roll)));
  return { minor, release, roll: takesRelease ? [ALL_POOLS] : roll };
}

/** Whether a control plane that is at the goal's minor still has a step to take. */
export function patchesControlPlane(cluster: Cluster, { release, roll }: Goal): boolean {
  const { patching } = cluster.platform.playbook;
  if (patching === "one-release") return roll.includes(ALL_POOLS);
  return patching !== "provider" && lacksRelease(cluster, release);
}

/**
 * Puts the goal's patch release into each move where the user can choose it, and adds a move for a kube-proxy that
 * nothing else would patch.
 */
export function withRelease(moves: readonly Move[], cluster: Cluster, { minor, release }: Goal): Move[] {
  if (!release) return [...moves];
  const { hosted, playbook } = cluster.platform;
  const canChoose = (move: Move): boolean => {
    if (move.action === "nodes") return !move.keepsVersion;
    return move.action === "kube-proxy" ? !hosted : playbook.patching !== "provider";
  };
  const proxyIsPlanned = moves.some(({ action, to }) => action === "kube-proxy" && to === minor);
  const proxyLags = cluster.realNodes.some((node) => {
    const { source, comesWithNode, version } = cluster.kubeProxyOf(node);
    const lags = standingOf(version, { ...release, build: null }) === "behind";
    return source === "pod" && !comesWithNode && lags;
  });
  const needsProxyStep = proxyLags && !proxyIsPlanned && !hosted && !playbook.kubeProxyFollowsControlPlane;
  const all: Move[] = needsProxyStep ? [...moves, { action: "kube-proxy", to: minor }] : [...moves];
  return all.map((move) => (move.to === minor && canChoose(move) ? { ...move, release } : move));
}

/**
 * True if the move stays within a minor. Such a move sets off no automatic upgrade, so no pool needs to be held back.
 */
export function keepsMinor(move: Move): boolean {
  return move.action === "nodes" && isWithinMinor(move);
}

/** A notice if the plan cannot take the control plane to the patch that was asked for. */
export function patchNotices(cluster: Cluster, release: PatchRelease | null): string[] {
  const { title, playbook } = cluster.platform;
  if (!release || playbook.patching !== "provider" || !lacksRelease(cluster, release)) return [];
  return [
    `${title} patches the control plane on its own schedule, so no step can take it to exactly ${formatTargetVersion(release)}.`,
  ];
}

/** Whether some API server is below the patch release. One whose patch is unknown counts as below it. */
function lacksRelease({ controlPlane }: Cluster, release: PatchRelease | null): boolean {
  if (!release || !controlPlane) return false;
  return controlPlane.apiServers.some(({ version }) =>
    ["behind", "unknown"].includes(controlPlaneStanding(version, release)),
  );
}
