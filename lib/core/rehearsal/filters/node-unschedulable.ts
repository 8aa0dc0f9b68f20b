import type { StateFilter } from "./filter";

export const nodeUnschedulable: StateFilter = {
  name: "NodeUnschedulable",
  looksAt: "room",
  passes({ toleratesCordon }, node, state) {
    const nodeState = state.stateOf(node);
    return nodeState === "schedulable" || (nodeState === "cordoned" && toleratesCordon);
  },
  explain: () => ({ cause: "other nodes that suit it are cordoned or not ready", changes: [] }),
};
