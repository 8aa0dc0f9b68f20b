import type { Taint } from "@/lib/core/model/node";
import { ROLE_PREFIX } from "@/lib/core/model/node";
import { formatTaint, toleratesTaint } from "@/lib/core/model/placement";
import type { WorkloadChange } from "../input";
import { placementChange } from "../input";
import type { NodeFilter } from "./filter";

export const taintToleration: NodeFilter = {
  name: "TaintToleration",
  looksAt: "node",
  passes: ({ placement }, { taints }) => taints.every((taint) => toleratesTaint(placement, taint)),
  explain({ podClass, nodes }) {
    const taints = nodes.flatMap((node) => node.taints).filter((taint) => !toleratesTaint(podClass.placement, taint));
    // Tolerating a control-plane taint is never suggested as a fix.
    const tolerable = taints.find(({ key }) => !key.startsWith(ROLE_PREFIX));
    const example = tolerable ?? taints[0];
    return {
      cause: `the other nodes that it selects have taints that it does not tolerate${example ? `, such as ${formatTaint(example)}` : ""}`,
      changes: tolerable ? [tolerating(tolerable)] : [],
      doubtOnNewNode: "A new node may lack the taint.",
    };
  },
};

function tolerating(taint: Taint): WorkloadChange {
  return placementChange(`let it tolerate ${formatTaint(taint)}`, ({ tolerations }) => ({
    tolerations: [...tolerations, taint],
  }));
}
