import { unique } from "@/lib/core/common/collections";
import { capitalised, plural } from "@/lib/core/common/text";
import type { Cluster } from "@/lib/core/model/cluster";
import type { AddonUpgrade, Finding } from "@/lib/core/model/finding";
import { actionOf, isDecisive } from "@/lib/core/model/finding";
import { type ComponentMove, formatDestination, type Move, type NodeMove } from "@/lib/core/model/move";
import { upgradeOf } from "@/lib/core/model/node-upgrade";
import type { PlanContext, Script } from "@/lib/core/model/playbook";
import { scriptFor } from "@/lib/core/platforms/commands/commands-for";
import { guarded } from "@/lib/core/platforms/commands/guard";
import { replacePool } from "@/lib/core/platforms/commands/replace-pool";
import { isHop, kubectl } from "@/lib/core/platforms/commands/script";
import type { DrainEffect } from "@/lib/core/rehearsal/effect";
import type { Minor } from "@/lib/core/versions/kubernetes";
import type { MovePart } from "./replacements";
import { inNewPool, replacementFinder } from "./replacements";
import type { NodesStep, Step } from "./schema";
import { stepNoteFinder, successorNotes } from "./step-notes";
import { groupOfNode } from "./units";

/**
 * The plan's steps: the fixes, then the moves, with each add-on upgrade just before or after its control-plane step.
 * Every fix comes first, because one that turns out to be impossible must be found while the cluster is still
 * untouched.
 */
export function stepsOf(
  moves: readonly Move[],
  findings: readonly Finding[],
  given: PlanContext,
  effectOf: (move: NodeMove) => DrainEffect | null = () => null,
): Step[] {
  const context = {
    ...given,
    temporaryDenials: unique(findings.flatMap(({ temporaryDenial }) => temporaryDenial ?? [])),
  };
  const fixes = findings
    .filter(({ severity, resolvedByPlan }) => isDecisive(severity) && !resolvedByPlan)
    .map((finding) => fixStep(finding, context));

  // Two versions of one add-on that run side by side can call for the same upgrade.
  const asked = findings.flatMap(({ addonUpgrades = [] }) => addonUpgrades);
  const upgrades = [...new Map(asked.map((upgrade) => [upgrade.title, upgrade])).values()];
  const addons = (when: AddonUpgrade["when"], hop: Minor | undefined): Step[] =>
    upgrades.filter((each) => each.hop === hop && each.when === when).map(addonStep);
  const firstHop = moves.find(({ action }) => action === "control-plane")?.to;
  const partsOf = replacementFinder();
  const notesFor = stepNoteFinder(context.cluster);
  let sinceLastHop: NodeMove[] = [];

  const upgradeSteps = moves.flatMap((move): Step[] => {
    if (move.action === "nodes") {
      sinceLastHop.push(move);
      return partsOf(move).map((part) => nodesStep(part, notesFor(part.move), effectOf(part.move), context));
    }
    if (move.action === "kube-proxy") return [componentStep(move, notesFor(move), context)];
    const step = componentStep(move, notesFor(move), context, sinceLastHop);
    sinceLastHop = [];
    return [...(move.to === firstHop ? [] : addons("before", move.to)), step, ...addons("after", move.to)];
  });
  return [...fixes, ...addons("before", firstHop), ...upgradeSteps];
}

function fixStep(finding: Finding, context: PlanContext): Step {
  // A rule's commands name no context, so it is added here. Without one they would act on whichever cluster is current.
  const commands = (finding.commands ?? []).map((line) =>
    line.replace(/(?<=^|\| )kubectl /g, () => `${kubectl(context)} `),
  );
  return {
    action: "fix",
    rule: finding.rule,
    finding: finding.id,
    title: capitalised(actionOf(finding)),
    notes: [finding.fix, ...(finding.rule === "node-image" ? successorNotes(finding.nodes, context.cluster) : [])],
    command: commands[0] ?? null,
    commands: guarded(commands, context),
  };
}

function addonStep({ addon, release, title }: AddonUpgrade): Step {
  return { action: "addon", addon, release, title, notes: [], command: null, commands: [] };
}

function componentStep(
  move: ComponentMove,
  notes: string[],
  context: PlanContext,
  earlierMoves: NodeMove[] = [],
): Step {
  const to = formatDestination(move);
  const { command, lines: commands } = scriptFor(move, context, earlierMoves);
  const what = move.action === "control-plane" ? "the control plane" : "kube-proxy";
  const staysAtMinor = move.action === "control-plane" && !move.release && !isHop(move, context);
  const title = `Upgrade ${what} to ${staysAtMinor ? "a newer release of " : ""}${to}`;
  return { action: move.action, to, title, notes, command, commands };
}

function nodesStep(
  { move, newPool }: MovePart,
  notes: string[],
  effect: DrainEffect | null,
  context: PlanContext,
): Step {
  const [first] = move.nodes;
  const to = formatDestination(move);
  const group = groupOfNode(first, context.cluster);
  const count = plural(move.nodes.length, "node");
  const step = (title: string, { command, lines: commands }: Script): NodesStep => ({
    action: "nodes",
    to,
    pool: group === first.providerPool ? group : first.pool,
    group,
    nodes: move.nodes.map(({ name }) => name),
    nodeCount: move.nodes.length,
    replacesPool: move.replaceWith !== undefined,
    newImage: move.newImage ?? false,
    keepsVersion: move.keepsVersion ?? false,
    effect,
    title,
    notes: move.replaceWith ? [...notes, ...successorNotes(move.nodes, context.cluster)] : notes,
    command,
    commands,
  });

  if (newPool && move.replaceWith) {
    const title = `Replace the ${count} of ${group} with a new pool at ${to}, on ${move.replaceWith}`;
    return step(title, replacePool(move, inNewPool(move, newPool, context)[0], context));
  }
  if (newPool) {
    const script = scriptFor(...inNewPool(move, newPool, context));
    // The new pool and its nodes do not exist yet, so the step names none.
    return { ...step(`Upgrade the pool that replaced ${group} to ${to}`, script), pool: null, nodes: [] };
  }
  const title =
    context.cluster.realNodes.length === 1
      ? `${titleOf(move, "the only node", context.cluster)}: expect downtime for its workloads`
      : titleOf(move, `${count} of ${group}`, context.cluster);
  return step(title, scriptFor(move, context));
}

function titleOf(move: NodeMove, nodes: string, cluster: Cluster): string {
  const { replaces } = upgradeOf(move.nodes[0], cluster);
  if (move.keepsVersion) return replaces ? `Roll ${nodes} onto a new image` : `Update the OS of ${nodes}`;
  return `Upgrade ${nodes} to ${formatDestination(move)}${move.newImage && !replaces ? ", and update the OS" : ""}`;
}
