// The nodes that suit a pod whatever else runs on them.
import { groupBy, unique } from "@/lib/core/common/collections";
import { labelValue } from "@/lib/core/model/labels";
import { NODE_FILTERS } from "./filters";
import type { Demands } from "./filters/filter";
import { memo } from "./memo";
import type { ModelNode } from "./nodes";

export interface SuitableNodes {
  readonly nodes: readonly ModelNode[];
  /** The suitable nodes that an autoscaler could add. */
  readonly scaleUps: readonly ModelNode[];
  /** True if the upgrade replaces every suitable node. */
  readonly areAllReplaced: boolean;
  includes(node: ModelNode): boolean;
}

/** Returns a function that finds a pod's suitable nodes. Pods with the same demands share one cached answer. */
export function suitableNodesAmong(all: readonly ModelNode[]): (demands: Demands) => SuitableNodes {
  const known = new Map<string, SuitableNodes>();
  const byLabel = new Map<string, Map<string | undefined, ModelNode[]>>();

  // With a local volume on each of thousands of nodes, trying every node for every volume would be too slow.
  const shortlist = ({ placement, volumes }: Demands): readonly ModelNode[] => {
    const soleTerms = volumes.flatMap(({ affinityTerms }) => (affinityTerms?.length === 1 ? affinityTerms : []));
    const required = [...soleTerms.flatMap(({ labels }) => labels), ...placement.nodeSelector];
    const { key, values } = required.find(({ operator }) => operator === "In") ?? {};
    if (key === undefined) return all;
    const byValue = memo(byLabel, key, () => groupBy(all, ({ labels }) => labelValue(labels, key)));
    return unique(values ?? []).flatMap((value) => byValue.get(value) ?? []);
  };

  return (demands) => {
    const { nodeSelector, affinityTerms, tolerations } = demands.placement;
    const pins = demands.volumes.map((volume) => [volume.affinityTerms, volume.zones]);
    return memo(known, JSON.stringify([nodeSelector, affinityTerms, tolerations, demands.nodeName, pins]), () => {
      const nodes = shortlist(demands).filter((node) => NODE_FILTERS.every((filter) => filter.passes(demands, node)));
      const bits = new Uint8Array((all.length >> 3) + 1);
      for (const { index } of nodes) bits[index >> 3] = (bits[index >> 3] ?? 0) | (1 << (index & 7));
      return {
        nodes,
        scaleUps: nodes.filter(({ scaleUp }) => scaleUp),
        areAllReplaced: nodes.every(({ isReplaced }) => isReplaced),
        includes: ({ index }) => ((bits[index >> 3] ?? 0) & (1 << (index & 7))) !== 0,
      };
    });
  };
}
