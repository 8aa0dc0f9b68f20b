// The loop that takes nodes out of service one at a time, for platforms with no tool that does so.

import { shellQuote } from "@/lib/core/common/shell";
import { type Destination, formatDestination, type NodeMove } from "@/lib/core/model/move";
import type { ClusterNode } from "@/lib/core/model/node";
import { isDrained } from "@/lib/core/model/node-upgrade";
import type { PlanContext, Recipe, Script } from "@/lib/core/model/playbook";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import { packageManagerOf } from "./packages";
import { indent, kubectl, readBootId, readNode, showNodes, waitUntil } from "./script";
import { extraNodesComment, isBelow, selectPool } from "./selection";
import { DEFINE_ON_NODE, onNode, proveMachine } from "./ssh";

const MOST_NAMED = 12;
const NAMES_PER_LINE = 4;
/** How long to wait for a node to be Ready again. It is long because a person may be upgrading the node by hand. */
const NODE_MINUTES = 60;

/**
 * The script that upgrades nodes one at a time. A rolled pool's OS is updated in the same drain, unless the recipe
 * replaces the node.
 */
export function roll(move: NodeMove, context: PlanContext, recipe: Recipe): string[] {
  const recipes = move.newImage && !recipe.replaces ? [recipe, osUpdate(move, context)] : [recipe];
  const all = (part: "setUp" | "prepare" | "upgrade"): string[] => recipes.flatMap((each) => each[part] ?? []);
  const overSsh = recipes.some((each) => each.overSsh);
  const { replaces = false } = recipe;
  const alone = !isDrained(move.nodes[0], context.cluster);
  const keepsCordons = !alone && move.nodes.some((node) => node.cordoned);
  const uncordonIf = [...(replaces ? ["-n $state"] : []), ...(keepsCordons ? ["-z $cordoned"] : [])];
  const uncordon = `${kubectl(context)} uncordon "node/$node"`;

  const upgrade = [
    ...(move.newImage ? [`old_boot=$(${readBootId(context)})`] : []),
    ...all("upgrade"),
    ...waitUntil(isUpgraded(move, replaces, context), "$node", NODE_MINUTES),
  ];
  const drained = [
    ...(keepsCordons ? [`cordoned=$(${readNode(".spec.unschedulable", context)})`] : []),
    ...drainNode(context),
    ...upgrade,
    uncordonIf.length > 0 ? `if [[ ${uncordonIf.join(" && ")} ]]; then ${uncordon}; fi` : uncordon,
  ];
  return [
    ...(alone ? ["# The only node is not drained: its workloads are down until it is back."] : []),
    ...(keepsCordons ? ["# A node that is already cordoned stays cordoned."] : []),
    ...(overSsh ? DEFINE_ON_NODE : []),
    ...all("setUp"),
    ...listNodes(move, context, replaces),
    ...forEachNode([...(overSsh ? proveMachine(context) : []), ...all("prepare"), ...(alone ? upgrade : drained)]),
  ];
}

/** Updates the OS of nodes whose Kubernetes stays as it is. */
export function rollOs(move: NodeMove, context: PlanContext): Script {
  return { command: osUpdate(move, context).command, lines: roll(move, context, { upgrade: [] }) };
}

/** Drains each node, then waits for a person to upgrade or replace it. */
export function rollByHand(move: NodeMove, context: PlanContext, ...comments: readonly string[]): Script {
  const tasks = [
    ...(move.keepsVersion ? [] : [`upgrade it to ${formatDestination(move)}`]),
    ...(move.newImage ? ["reboot it into a new OS or image"] : []),
  ];
  const upgrade = [`echo "$node is out of service. Now ${tasks.join(" and ")}, or replace it. Waiting..."`];
  return {
    command: isDrained(move.nodes[0], context.cluster) ? drainCommand("NODE", context) : null,
    lines: [...comments, ...roll(move, context, { upgrade, replaces: true })],
  };
}

/** The command has no --force, which would permanently delete any pod that has no controller. */
export function drainCommand(nodes: string, context: PlanContext): string {
  return `${kubectl(context)} drain ${nodes} --ignore-daemonsets --delete-emptydir-data --timeout 15m`;
}

export function drainNode(context: PlanContext): string[] {
  const { temporaryDenials = [] } = context;
  const drain = drainCommand('"node/$node"', context);
  const stop = 'stop "The drain of $node failed, and it may still be cordoned. kubectl names the cause above."';
  if (temporaryDenials.length === 0) return [`${drain} || ${stop}`];
  // kubectl retries an eviction that a PodDisruptionBudget refuses, but not one that a webhook denies. So the script
  // retries those that are known to be temporary.
  const passes = temporaryDenials.map((text) => `$log == *${shellQuote(text)}*`).join(" || ");
  return waitUntil(`log=$(${drain} 2>&1 | tee >(cat >&2))`, "the drain of $node", NODE_MINUTES, [
    `[[ ${passes} ]] || ${stop}`,
  ]);
}

export function forEachNode(body: readonly string[]): string[] {
  return [`for node in "\${nodes[@]}"; do`, ...indent(body), "done"];
}

/** Sets the array `nodes` to these names. */
export function nameNodes(nodes: readonly ClusterNode[]): string[] {
  const names = nodes.map((node) => shellQuote(node.name));
  if (names.length <= NAMES_PER_LINE) return [`nodes=(${names.join(" ")})`];
  const rows = Array.from({ length: Math.ceil(names.length / NAMES_PER_LINE) }, (_, row) =>
    names.slice(row * NAMES_PER_LINE, (row + 1) * NAMES_PER_LINE).join(" "),
  );
  return ["nodes=(", ...indent(rows), ")"];
}

/** Sets the array `nodes` to those of a selector whose row in kubectl's table meets an awk pattern. */
export function lookUpNodes(selector: string, context: PlanContext, pattern: string = ""): string[] {
  return [
    `names=$(${showNodes(context, selector)} --no-headers | awk '${pattern}{ printf "%s ", $1 }')`,
    'read -ra nodes <<<"$names"',
  ];
}

function osUpdate({ nodes }: NodeMove, context: PlanContext): Recipe & Pick<Script, "command"> {
  const own = context.cluster.platform.playbook.updateOs?.(context);
  if (own) return own;
  const packages = packageManagerOf(nodes);
  if (!packages) return { command: null, upgrade: ['echo "Update the OS of $node now, and reboot it. Waiting..."'] };
  return {
    command: packages.updateCommand,
    overSsh: true,
    // The reboot is delayed, because an immediate one would cut the connection and SSH would report a failure.
    upgrade: [onNode(packages.updateAll), onNode("sudo systemd-run --on-active=5 systemctl reboot")],
  };
}

/**
 * A shell condition that holds once `$node` is Ready at the move's version, and has rebooted if it must. It leaves the
 * node's row from kubectl in `$state`.
 */
function isUpgraded(move: NodeMove, mayBeGone: boolean, context: PlanContext): string {
  // The boot ID is read before the Ready condition, so that a Ready from before the reboot cannot pass.
  const reads = [
    ...(move.newImage ? [`boot=$(${readBootId(context)} --ignore-not-found)`] : []),
    `state=$(${kubectl(context)} get "node/$node" --no-headers --ignore-not-found)`,
  ];
  const isBack = `${isReadyAt(move)}${move.newImage ? ' && $boot != "$old_boot"' : ""}`;
  return `${reads.join(" && ")} && [[ ${mayBeGone ? "-z $state || " : ""}${isBack} ]]`;
}

function isReadyAt(move: NodeMove): string {
  const { to, release, keepsVersion } = move;
  if (keepsVersion) return "$state == *' Ready'*";
  if (!release) return `$state == *' Ready'*' v${formatMinor(to)}.'*`;
  if (release.build) return `$state == *' Ready'*' v${formatDestination(move)}'`;
  return `$state =~ ' Ready'.*' v${formatMinor(to)}.'([0-9]+) && \${BASH_REMATCH[1]} -ge ${release.patch}`;
}

/**
 * Sets the array `nodes`. A few nodes are listed by name. Many nodes, or nodes whose names will change, are looked up
 * by label.
 */
function listNodes(move: NodeMove, context: PlanContext, replaces: boolean): string[] {
  const { nodes, release, newImage } = move;
  const pool = replaces || nodes.length > MOST_NAMED ? selectPool(nodes[0], context.cluster) : null;
  if (!pool) return nameNodes(nodes);
  // In an image roll the version does not show which nodes are done, so a lookup works only for a whole pool.
  if (newImage) return pool.nodes.length === nodes.length ? lookUpNodes(pool.selector, context) : nameNodes(nodes);
  if (release?.build || !nodes.every((node) => isBelow(node, move))) return nameNodes(nodes);
  return [...extraNodesComment(move, pool.nodes), ...lookUpNodes(pool.selector, context, rowIsBelow(move))];
}

/** An awk pattern for `lookUpNodes`, which matches the nodes whose kubelet is below the destination. */
export function rowIsBelow({ to, release }: Destination): string {
  const lacksPatch = release ? ` || version[2] == ${to} && version[3] + 0 < ${release.patch}` : "";
  return `{ split($5, version, ".") } version[1] == "v1" && (version[2] < ${to}${lacksPatch}) `;
}
