import { unique } from "@/lib/core/common/collections";
import type { Cluster } from "@/lib/core/model/cluster";
import type { Move, NodeMove } from "@/lib/core/model/move";
import { upgradeOf } from "@/lib/core/model/node-upgrade";
import type { PlanContext, PlanNote, Script } from "@/lib/core/model/playbook";
import { guarded } from "./guard";
import { rollOs } from "./roll";

/**
 * The script for one move. For a control-plane move, `earlierMoves` are the node moves since the previous one. The
 * script first pauses their pools' automatic upgrades again.
 */
export function scriptFor(move: Move, context: PlanContext, earlierMoves: readonly NodeMove[] = []): Script {
  const { command, lines } = unguardedScriptFor(move, context);
  const holds = earlierMoves.flatMap((each) => each.nodes[0].manager?.holdAgain?.(each, context) ?? []);
  return { command, lines: guarded([...holds, ...lines], context) };
}

function unguardedScriptFor(move: Move, context: PlanContext): Script {
  const { playbook } = context.cluster.platform;
  switch (move.action) {
    case "control-plane":
      return playbook.controlPlane(move, context);
    case "kube-proxy":
      return playbook.kubeProxy(move, context);
    case "nodes": {
      const { replaces, wholePool } = upgradeOf(move.nodes[0], context.cluster);
      if (move.keepsVersion && !replaces && !wholePool) return rollOs(move, context);
      return (move.nodes[0].manager?.playbook ?? playbook).nodes(move, context);
    }
  }
}

/**
 * What to do before the first step of an upgrade: run the platform's preflight checks, then pause the pools that
 * upgrade themselves.
 */
export function planNotes(context: PlanContext, moves: readonly Move[] = []): PlanNote[] {
  const { realNodes, platform } = context.cluster;
  const managers = unique(realNodes.map(({ manager }) => manager));
  const ofNodes = moves.filter((move) => move.action === "nodes");
  return [
    ...(platform.playbook.preflight?.(ofNodes, context) ?? []),
    ...[...managers, platform].flatMap((each) => each?.playbook?.notes(context) ?? []),
  ].map(({ text, commands }) => ({ text, commands: guarded(commands, context) }));
}

/** The meaning of each placeholder that can appear in this platform's commands. */
export function placeholderMeanings({ platform }: Cluster): Readonly<Record<string, string>> {
  return {
    CONTEXT_NAME: "kubectl context",
    POOL_NAME: "Node pool",
    SSH_USER: "SSH user on the nodes",
    ...platform.playbook.placeholders,
  };
}
