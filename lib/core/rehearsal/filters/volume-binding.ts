import type { Volume } from "@/lib/core/evidence/kinds/volumes";
import { meetsTerms } from "@/lib/core/model/placement";
import type { NodeFilter, Obstacle } from "./filter";
import { termsNameNode } from "./node-affinity";

export const volumeBinding: NodeFilter = {
  name: "VolumeBinding",
  looksAt: "node",
  passes: ({ volumes }, node) => volumes.every(({ affinityTerms }) => meetsTerms(affinityTerms, node)),
  pins: ({ volumes }, node) => volumes.some((volume) => isLocal(volume, node)),
  explain: ({ pinned }) => (pinned ? ON_OWN_DISK : OUT_OF_REACH),
};

const ON_OWN_DISK: Obstacle = {
  cause: "its volume is on that node's own disk",
  changes: [
    {
      advice: "move its data to storage that other nodes can mount",
      volume: (volume) => ({ ...volume, affinityTerms: null }),
    },
  ],
};

export const OUT_OF_REACH: Obstacle = { cause: "no other node that suits it can mount its volume", changes: [] };

/** The volume is on this node's own disk. */
export function isLocal({ affinityTerms }: Volume, node: { readonly name: string }): boolean {
  return termsNameNode(affinityTerms, node);
}
