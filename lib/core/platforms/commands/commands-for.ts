import { unique } from "@/lib/core/common/collections";
import type { Cluster } from "@/lib/core/model/cluster";
import type { Move, NodeMove } from "@/lib/core/model/move";
import { upgradeOf } from "@/lib/core/model/node-upgrade";
import type { PlanContext, PlanNote, Script } from "@/lib/core/model/playbook";
import { guarded } from "./guard";
import { rollOs } from "./roll";

/** For a control-plane step, `earlierMoves` are the node moves since the previous one. Their pools are held again first. */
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
 * What to do before the first step of an upgrade: the platform's tests, and then holding pools that upgrade themselves.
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

/** What each placeholder that this platform's commands can hold stands for. */
export function placeholderMeanings({ platform }: Cluster): Readonly<Record<string, string>> {
  return {
    CONTEXT_NAME: "kubectl context",
    POOL_NAME: "Node pool",
    SSH_USER: "SSH user on the nodes",
    ...platform.playbook.placeholders,
  };
}
