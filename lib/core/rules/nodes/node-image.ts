import { groupBy, unique } from "@/lib/core/common/collections";
import type { Cluster } from "@/lib/core/model/cluster";
import type { NewFinding } from "@/lib/core/model/finding";
import type { Successor } from "@/lib/core/model/move";
import type { ClusterNode } from "@/lib/core/model/node";
import { isWindows, poolOrRole } from "@/lib/core/model/node";
import type { RetiredImage } from "@/lib/core/model/platform";
import { osTitle } from "@/lib/core/reference/calendars";
import { formatMinor, type Minor } from "@/lib/core/versions/kubernetes";
import { notApplicable, type Rule, unchecked } from "../rule";
import { isKarpenterNode } from "../workloads/drains";
import { crosses, isBlank, NO_TARGET, nodesBoundForTarget, withUnjudged } from "./node-limits";

export const nodeImage: Rule<never> = {
  id: "node-image",
  title: "Node image retired",
  summary: "A node OS that the provider does not offer at the target.",
  source: "https://docs.aws.amazon.com/eks/latest/userguide/eks-ami-deprecation-faqs.html",
  needs: [],
  severities: ["blocker", "confirm"],
  flagsNodes: false,
  check(context) {
    const { cluster, target } = context;
    const { retiredImages, title } = cluster.platform;
    if (retiredImages.length === 0) return notApplicable(`No retired node images are known for ${title}.`);
    if (target === null) return unchecked(NO_TARGET);

    const nodes = nodesBoundForTarget(context);
    const unjudged = nodes.filter((node) =>
      retiredImages.some((image) => losesImage(node, image, target) && cannotTell(node, image)),
    );
    const findings = retiredImageFindings(cluster, nodes, target);
    return withUnjudged(findings, unjudged, "os", `whether the provider offers it for ${formatMinor(target)}`);
  },
};

interface RetiredImageFinding extends NewFinding {
  /** Set where the plan has a step that takes the nodes off the image. */
  readonly successor?: Successor;
}

/** Also called before planning, to find the pools that need another image. */
export function retiredImageFindings(
  { platform }: Cluster,
  candidates: readonly ClusterNode[],
  target: Minor,
): RetiredImageFinding[] {
  return platform.retiredImages.flatMap((image) => {
    const nodes = candidates.filter(
      (node) => losesImage(node, image, target) && (image.isOn?.(node) ?? osTitle(node.os) === image.os),
    );
    return [...groupBy(nodes, isKarpenterNode)].map(([keepsPool, members]): RetiredImageFinding => {
      // A Karpenter pool need not be replaced. The image is a setting of its node class, and a roll applies it.
      const changeSetting = keepsPool ? `Point the node class at ${image.successor}.` : image.changeSetting;
      const finding = notOffered(platform.title, { ...image, changeSetting }, members);
      if (image.announced || image.changeSetting) return finding;
      return { ...finding, successor: { image: image.successor, since: image.successorSince ?? 0, keepsPool } };
    });
  });
}

/**
 * Whether the provider drops the image during this node's upgrade. A node that is already past that minor must run an
 * image that its owner built, so it is not affected.
 */
function losesImage(node: ClusterNode, { goneAt, announced }: RetiredImage, target: Minor): boolean {
  return !node.manager?.onePodPerNode && crosses(node, announced ? target : goneAt, target);
}

function cannotTell(node: ClusterNode, image: RetiredImage): boolean {
  if (image.isOn) return false;
  return isBlank(node.os) && (image.windows ? node.operatingSystem !== "linux" : !isWindows(node));
}

function notOffered(provider: string, image: RetiredImage, nodes: readonly ClusterNode[]): NewFinding {
  const { os, goneAt, successor, changeSetting, announced, source } = image;
  const pools = unique(nodes.map(poolOrRole)).length === 1 ? "pool" : "pools";
  const common = { severity: announced ? "confirm" : "blocker", subject: os, nodes, blocks: "nodes", source } as const;
  const message = announced
    ? `${provider} has announced that it withdraws its ${os} images.`
    : `${provider} offers no ${os} image for ${formatMinor(goneAt)} or later.`;
  const at = announced ? undefined : goneAt;
  if (changeSetting) {
    return {
      ...common,
      at,
      message,
      variant: "setting",
      action: `move the ${os} ${pools} to another image`,
      fix: changeSetting,
    };
  }
  return {
    ...common,
    at,
    message,
    action: `replace the ${os} ${pools}`,
    fix: `Move the workloads to a new pool that runs ${successor}. If you build this image yourself, waive the finding.`,
    resolvedByPlan: !announced,
  };
}
