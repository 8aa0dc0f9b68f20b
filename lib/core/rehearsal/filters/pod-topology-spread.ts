import { countAt } from "../cluster-state";
import { placementChange } from "../input";
import { byTopologyKeys } from "../pod-groups";
import type { StateFilter } from "./filter";

export const podTopologySpread: StateFilter = {
  name: "PodTopologySpread",
  looksAt: "neighbours",
  passes: ({ spreads, memberOf }, node, state) =>
    spreads.every(({ group, constraint: { maxSkew, minDomains } }) => {
      if (group.topology.domainOf(node) === undefined) return false;
      const members = state.membersOf(group);
      const neededEverywhere = countAt(members, group, node) + Number(memberOf.includes(group)) - maxSkew;
      if (neededEverywhere <= 0) return true;
      const domains = state.domainsOf(group.topology);
      if (domains.size < minDomains) return false;
      for (const domain of domains.keys()) if ((members.get(domain) ?? 0) < neededEverywhere) return false;
      return true;
    }),

  // The drained node's domain still counts in the spread, and has at least one pod fewer while a replacement is
  // Pending. No other domain may exceed that count by more than maxSkew. This cap is known only if every pod of the
  // group has a certain node.
  couldPass({ spreads, memberOf }, { state, drained, evicted, sizeOf }) {
    const caps = spreads.flatMap(({ group, constraint }) => {
      const { topology } = group;
      if (topology.domainOf(drained) === undefined || topology.leavesOutCordoned || !memberOf.includes(group))
        return [];
      const members = state.membersOf(group);
      const moving = evicted.filter(({ podClass }) => podClass.memberOf.includes(group)).length;
      const certain = [...members.values()].reduce((sum, count) => sum + count, moving);
      if (certain !== sizeOf(group)) return [];
      return { group, most: countAt(members, group, drained) + moving - 1 + constraint.maxSkew };
    });
    return (node) =>
      caps.every(
        ({ group, most }) =>
          group.topology.domainOf(node) !== undefined && countAt(state.membersOf(group), group, node) < most,
      );
  },

  explain: ({ podClass }) => ({
    cause: `other nodes would break its topology spread${byTopologyKeys(podClass.placement.spread)}`,
    changes: [
      placementChange("set nodeTaintsPolicy: Honor on its topology spread", ({ spread }) => ({
        spread: spread.map((constraint) => ({ ...constraint, honorsTaints: true })),
      })),
      placementChange("set whenUnsatisfiable: ScheduleAnyway on its topology spread", () => ({ spread: [] })),
    ],
  }),
};
