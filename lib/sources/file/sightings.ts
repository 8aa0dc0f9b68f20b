import { listOf } from "@/lib/core/common/text";
import type { ClusterNode, ReportedNode } from "@/lib/core/model/node";
import { nodeOf } from "@/lib/core/platforms/node-of";
import { compareTriples } from "@/lib/core/versions/version";
import { quoted } from "./refusals";

/**
 * From the form that says least about a node to the one that says most. Only the last two give its labels, annotations
 * and taints.
 */
const FORMS = ["table", "csv", "description", "object"] as const;

/** One appearance of a node in a file. */
export interface NodeSighting {
  readonly node: ReportedNode;
  readonly form: (typeof FORMS)[number];
}

export function isWholeNode({ form }: NodeSighting): boolean {
  return form === "description" || form === "object";
}

const COMPARED: Record<string, (node: ClusterNode) => string | null | undefined> = {
  kubelet: (node) => node.kubelet.raw,
  "kube-proxy": (node) => node.row?.kubeProxy,
  kernel: (node) => node.kernel.raw,
  OS: (node) => node.os.raw,
  runtime: (node) => node.runtime.raw,
  status: (node) => node.status,
  roles: (node) => node.roles.join(),
  pool: (node) => node.pool,
  zone: (node) => node.zone,
};

/**
 * Picks one of two sightings of a node. The files do not say which is current, so the older kubelet wins, since it
 * could block an upgrade. With equal kubelets the more detailed sighting wins, and then the later in the files.
 */
export function reconcile(earlier: NodeSighting, later: NodeSighting): { kept: NodeSighting; notice: string | null } {
  const [first, second] = [nodeOf(earlier.node), nodeOf(later.node)];
  const [a, b] = [first.kubelet.parts, second.kubelet.parts];
  const byAge = a && b ? compareTriples(a, b) : 0;
  const kept = (byAge || detailOf(later) - detailOf(earlier)) < 0 ? earlier : later;

  const differing = Object.entries(COMPARED)
    .filter(([, read]) => read(first) && read(second) && read(first) !== read(second))
    .map(([field]) => field);
  if (differing.length === 0) return { kept, notice: null };

  const which = byAge
    ? `with the older kubelet, ${quoted(nodeOf(kept.node).kubelet.raw)}`
    : `as it ${kept === later ? "is here" : "was before"}`;
  const name = quoted(kept.node.name);
  return {
    kept,
    notice: `node ${name} appears again, and differs in ${listOf(differing, 9)}. It counts once, ${which}.`,
  };
}

/** How much a sighting says: first by its form, and then by how many fields it fills. */
function detailOf(sighting: NodeSighting): number {
  const fields = Object.values(COMPARED);
  return FORMS.indexOf(sighting.form) * fields.length + fields.filter((read) => read(nodeOf(sighting.node))).length;
}
