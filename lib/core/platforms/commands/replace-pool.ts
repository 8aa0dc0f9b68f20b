import { shellQuote } from "@/lib/core/common/shell";
import type { NodeMove } from "@/lib/core/model/move";
import type { PlanContext, Script } from "@/lib/core/model/playbook";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import { guarded } from "./guard";
import { drainCommand, drainNode, forEachNode, lookUpNodes, nameNodes } from "./roll";
import { kubectl, showNodes } from "./script";
import { selectPool } from "./selection";

/**
 * Drains a pool once its replacement is Ready. `arrived` is the same move with its nodes relabelled as members of the
 * new pool.
 */
export function replacePool(move: NodeMove, arrived: NodeMove, context: PlanContext): Script {
  const [{ providerPool: newPool, manager, labels }] = arrived.nodes;
  const newLabel = manager?.poolLabels.find((label) => label in labels);
  const selector = selectPool(move.nodes[0], context.cluster)?.selector;
  // Without a pool label, a selector would match the new nodes too.
  const byLabel = newLabel && selector;
  const minor = formatMinor(move.to);
  const lines = [
    `# First create ${newLabel ? newPool : "new nodes"} at ${minor}, with the size, labels and taints of the old pool.`,
    "# Delete the old pool once this has emptied it.",
    ...(byLabel ? lookUpNodes(selector, context) : nameNodes(move.nodes)),
    // The old nodes may be at the same minor as the new ones, so they are excluded by name.
    `${showNodes(context, newLabel ? `${newLabel}=${newPool}` : null)} --no-headers | grep ' Ready .* v${minor}[.]' | cut -d ' ' -f 1 | grep -vxFf <(printf '%s\\n' "\${nodes[@]}") || stop 'No new node is Ready at ${minor} yet.'`,
    ...forEachNode([`${kubectl(context)} cordon "node/$node"`]),
    ...forEachNode(drainNode(context)),
  ];
  return {
    command: drainCommand(byLabel ? `--selector ${shellQuote(selector)}` : "NODE", context),
    lines: guarded(lines, context),
  };
}
