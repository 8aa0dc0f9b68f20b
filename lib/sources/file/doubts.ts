// The signs that files lack some of a cluster's nodes. None is proof, so the rule input-incomplete asks a person.
import { unique } from "@/lib/core/common/collections";
import { listOf, plural } from "@/lib/core/common/text";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { Doubt } from "@/lib/core/model/evidence";
import type { ClusterContents, Contents } from "./contents";
import { describePlaces, type Places } from "./notices";
import { quoted } from "./refusals";

const SEEN_IN_TEXT = {
  "kubectl error": "kubectl reported an error, so its output may lack nodes.",
  "skipped row": "a line that may be a node's row could not be read, so that node is not judged.",
  "repeated name": "two nodes in one list have the same name, so only one of them is judged.",
};

export type SignInText = keyof typeof SEEN_IN_TEXT;
export type Signs = Map<SignInText, Places>;

/**
 * `objects` is what the files hold of this cluster besides its nodes. `inFiles` holds the signs that belong to no
 * particular cluster.
 */
export function doubtsOf(cluster: ClusterContents, objects: Contents, inFiles: Signs): Doubt[] {
  // The collect script's marker proves that kubectl listed all nodes, so stray errors in the files do not count.
  const marked = objects.marked.has("nodes");
  const doubts = [...(marked ? [] : inFiles), ...cluster.signs].map(
    ([sign, places]): Doubt => ({ sign, message: `${describePlaces(places)}: ${SEEN_IN_TEXT[sign]}` }),
  );
  const message = absentNodes(cluster, objects, marked ? isRunningWorkload : isUnfinished);
  return message ? [...doubts, { sign: "absent nodes", message }] : doubts;
}

/** A sentence about the nodes that the files' pods run on but that the files lack. Null if there are none. */
export function absentNodes(
  { nodes }: ClusterContents,
  objects: Contents,
  counts: (pod: Pod) => boolean = isUnfinished,
): string | null {
  const pods = [...objects.itemsOf("pods").values()].filter(counts);
  const absent = unique(pods.flatMap(({ nodeName }) => (nodeName && !nodes.has(nodeName) ? [nodeName] : [])));
  if (absent.length === 0) return null;
  const names = listOf(absent.map(quoted));
  return `Pods run on ${plural(absent.length, "node")} that the files lack, and that cannot be judged: ${names}.`;
}

function isUnfinished({ phase }: Pod): boolean {
  return phase !== "Succeeded" && phase !== "Failed";
}

/**
 * DaemonSet and mirror pods outlive their deleted node by a minute, and a new node's pods are Pending, so neither shows
 * that a node is missing.
 */
function isRunningWorkload({ phase, terminating, mirror, controller }: Pod): boolean {
  return phase === "Running" && !terminating && !mirror && controller?.kind !== "DaemonSet";
}
