import type { NodeTerm } from "@/lib/core/model/placement";
import { HOSTNAME_LABEL, selectsNode } from "@/lib/core/model/placement";
import type { Requirement } from "@/lib/core/model/selector";
import { placementChange } from "../input";
import type { NodeFilter } from "./filter";

export const nodeAffinity: NodeFilter = {
  name: "NodeAffinity",
  looksAt: "node",
  passes: ({ placement }, node) => selectsNode(placement, node),
  pins: ({ placement }, node) =>
    placement.nodeSelector.some((each) => namesNode(each, node)) || termsNameNode(placement.affinityTerms, node),
  explain: ({ pinned }) =>
    pinned
      ? { cause: "it selects its node by name", changes: [WITHOUT_HOSTNAME, WITHOUT_SELECTION] }
      : { cause: "no other node matches its node selector and affinity", changes: [WITHOUT_SELECTION] },
};

const WITHOUT_HOSTNAME = placementChange(`remove ${HOSTNAME_LABEL} from its node selector`, ({ nodeSelector }) => ({
  nodeSelector: nodeSelector.filter(({ key }) => key !== HOSTNAME_LABEL),
}));

const WITHOUT_SELECTION = placementChange("turn its node selector and affinity into a preferred affinity", () => ({
  nodeSelector: [],
  affinityTerms: null,
}));

/** Whether each of the terms asks for nodes by their names. */
export function termsNameNode(terms: readonly NodeTerm[] | null, node: { readonly name: string }): boolean {
  return terms?.every(({ labels, fields }) => [...labels, ...fields].some((each) => namesNode(each, node))) ?? false;
}

function namesNode({ key, operator, values }: Requirement, { name }: { readonly name: string }): boolean {
  return operator === "In" && (key === HOSTNAME_LABEL || values.includes(name));
}
