// Karpenter replaces drifted nodes by itself. The plan pauses that with a "hold": a NodePool disruption budget of zero
// for the reason Drifted. The pool's own step removes the hold.

import { shellQuote } from "@/lib/core/common/shell";
import { isWithinMinor, type NodeMove } from "@/lib/core/model/move";
import type { PlanContext, Script } from "@/lib/core/model/playbook";
import { nameNodes, rowIsBelow } from "../commands/roll";
import { kubectl, minutesToRoll, showNodes, waitUntil } from "../commands/script";
import { providerPools } from "../commands/selection";
import { checkNodes } from "../generic/playbook";

export const NODE_POOL_LABEL = "karpenter.sh/nodepool";

// The hold is inserted before the pool's own budgets, and only the hold is removed later.
const FIRST_BUDGET = "/spec/disruption/budgets/0";
/** Karpenter reads this as zero. Nobody writes zero this way, so the plan can tell its own hold from the user's. */
export const HOLD_NODES = "00%";
const NO_DRIFT = { nodes: HOLD_NODES, reasons: ["Drifted"] };
const HOLD = [{ op: "add", path: FIRST_BUDGET, value: NO_DRIFT }];
const RELEASE = [
  { op: "test", path: FIRST_BUDGET, value: NO_DRIFT },
  { op: "remove", path: FIRST_BUDGET },
];

/** Adds the hold unless it is already there, since the pool's step removes only one. */
export function holdDrift(pools: readonly string[], context: PlanContext): string[] {
  return pools.flatMap((pool) => [
    readFirstBudget(pool, context),
    `if [[ $first_budget != ${HOLD_NODES} ]]; then ${patchPool(pool, HOLD, context)}; fi`,
  ]);
}

/**
 * Holds the pools again before the next control-plane step. It first checks that every node has been replaced, since
 * the hold would leave the rest at the old version or image.
 */
export function holdDriftAgain(move: NodeMove, heldPools: readonly string[], context: PlanContext): string[] {
  if (providerPools(move.nodes).length === 0) return [];
  return [
    ...defineUnreplaced(move, context),
    "left=$(unreplaced)",
    '[[ -z $left ]] || stop "Karpenter has not yet replaced these nodes: $left"',
    ...holdDrift(heldPools, context),
  ];
}

/** Defines the shell function `unreplaced`, which prints the nodes of the move's pools that it has yet to replace. */
function defineUnreplaced(move: NodeMove, context: PlanContext): string[] {
  const selector = `${NODE_POOL_LABEL} in (${providerPools(move.nodes).join(",")})`;
  const rows = `${showNodes(context, selector)} --no-headers`;
  const printName = '{ printf "%s ", $1 }';
  if (!move.keepsVersion) return [`unreplaced() { ${rows} | awk '${rowIsBelow(move)}${printName}'; }`];

  // The version does not show a new image. The plan's nodes must be gone, and so must any that started on the old image
  // since, which Karpenter marks as drifted.
  const drift = `'jsonpath={range .items[*]}{.status.nodeName} {.status.conditions[?(@.type=="Drifted")].status}{"\\n"}{end}'`;
  const claims = `${kubectl(context)} get nodeclaims.karpenter.sh --selector ${shellQuote(selector)} --output ${drift}`;
  return [
    ...nameNodes(move.nodes),
    "unreplaced() {",
    `  ${rows} | awk -v planned=" \${nodes[*]} " 'index(planned, " " $1 " ") ${printName}' &&`,
    `    ${claims} | awk -v planned=" \${nodes[*]} " '$2 == "True" && !index(planned, " " $1 " ") ${printName}'`,
    "}",
  ];
}

export function releaseDrift(
  move: NodeMove,
  heldPools: readonly string[],
  context: PlanContext,
  comments: readonly string[],
): Script {
  const [first] = heldPools;
  // A pool that cannot be held is still replaced after a control-plane step, but nobody can make it roll within a minor.
  const willRoll = first !== undefined || (providerPools(move.nodes).length > 0 && !isWithinMinor(move));
  if (!willRoll) return checkNodes(move, context, ...comments);
  const release = [
    "# This removes the disruption budget that holds the pool, if there is one. A later control-plane step adds it again.",
    ...heldPools.flatMap((pool) => [
      readFirstBudget(pool, context),
      `if [[ $first_budget == ${HOLD_NODES} ]]; then ${patchPool(pool, RELEASE, context)}; else echo 'There was no hold to release.'; fi`,
    ]),
  ];
  const wait = [
    ...defineUnreplaced(move, context),
    "echo 'Waiting for Karpenter to replace the nodes. If their node class needs a new image, set it now.'",
    ...waitUntil(
      "left=$(unreplaced) && [[ -z $left ]]",
      "Karpenter to replace $left",
      minutesToRoll(move.nodes.length),
    ),
  ];
  if (first === undefined) return { command: null, lines: [...comments, ...wait] };
  // Within a minor the plan holds no pool, and the roll starts when the node class is changed.
  const command = isWithinMinor(move) ? editNodeClass(first, context) : patchPool(first, RELEASE, context);
  return { command, lines: [...comments, ...release, ...wait] };
}

function editNodeClass(pool: string, context: PlanContext): string {
  const nodeClass = "'jsonpath={.spec.template.spec.nodeClassRef.kind}/{.spec.template.spec.nodeClassRef.name}'";
  return `${kubectl(context)} edit "$(${kubectl(context)} get ${nodePool(pool)} --output ${nodeClass})"`;
}

function readFirstBudget(pool: string, context: PlanContext): string {
  const budgets = `'jsonpath={range .spec.disruption.budgets[*]}{.nodes}{"\\n"}{end}'`;
  return `first_budget=$(${kubectl(context)} get ${nodePool(pool)} --output ${budgets} | sed -n 1p)`;
}

function patchPool(pool: string, patch: readonly object[], context: PlanContext): string {
  return `${kubectl(context)} patch ${nodePool(pool)} --type json --patch ${shellQuote(JSON.stringify(patch))}`;
}

function nodePool(name: string): string {
  return shellQuote(`nodepools.karpenter.sh/${name}`);
}
