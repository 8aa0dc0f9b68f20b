import { least } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import type { ModelNode } from "../nodes";
import type { StateFilter } from "./filter";

const RESOURCE_NAMES: Readonly<Record<string, string>> = { cpu: "CPU", pods: "pod capacity" };

export const nodeResourcesFit: StateFilter = {
  name: "NodeResourcesFit",
  looksAt: "room",
  passes({ requests }, node, state) {
    for (const { resource, amount } of requests) if (amount > state.freeOn(node, resource)) return false;
    return true;
  },
  explain({ podClass: { requests, workload }, nodes, state }) {
    const shareLacking = (node: ModelNode): number =>
      requests.reduce((sum, { resource, amount }) => sum + Math.max(0, 1 - state.freeOn(node, resource) / amount), 0);
    const node = least(nodes, (a, b) => shareLacking(a) - shareLacking(b));
    const amounts = new Map<string, number>();
    for (const { resource, amount } of requests) {
      const lacking = node ? amount - state.freeOn(node, resource) : 0;
      if (lacking > 0) amounts.set(state.model.resources[resource] ?? "", lacking);
    }
    const names = [...amounts.keys()].map((name) => RESOURCE_NAMES[name] ?? name);
    return {
      cause: `the nodes that could take it are short of ${listOf(names)}`,
      changes: [],
      action: `make room for ${workload}`,
      shortage: node && { node, amounts },
    };
  },
};
