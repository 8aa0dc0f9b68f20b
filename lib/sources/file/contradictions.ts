// A list that covers its scope may still have been filtered. These are the traces that a filter leaves.
import { countBy } from "@/lib/core/common/collections";
import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { KindName } from "@/lib/core/evidence/registry";
import { isWindows } from "@/lib/core/model/node";
import { nodeOf } from "@/lib/core/platforms/node-of";
import { budgetLookup } from "@/lib/core/rehearsal/eviction";
import { adjust } from "@/lib/core/rehearsal/memo";
import type { Contents } from "./contents";
import { SYSTEM_NAMESPACE } from "./listing";
import { quoted } from "./refusals";
import type { NodeSighting } from "./sightings";

interface Files {
  readonly nodes: readonly NodeSighting[];
  readonly contents: Contents;
}

/** Says what shows that some objects are missing, or gives null. */
type Trace = (files: Files) => string | null;

const NO_API_SERVICE = "they lack default/kubernetes, which every cluster has";

/** For the kinds of which something tells what there should be. Other kinds need no entry. */
const TRACES: Partial<Record<KindName, readonly Trace[]>> = {
  pods: [noSystemPod, nodeWithoutPods, budgetWithoutPods],
  componentPods: [onlyComponents, nodeWithoutPods],
  services: [({ contents }) => (contents.itemsOf("services").has("default/kubernetes") ? null : NO_API_SERVICE)],
  endpointSlices: [
    ({ contents }) => (contents.itemsOf("endpointSlices").has("default/kubernetes") ? null : NO_API_SERVICE),
  ],
};

/** `listed` is the namespaces of the widest list of this kind. */
export function contradictionOf(name: KindName, listed: ReadonlySet<string>, files: Files): string | null {
  for (const key of files.contents.itemsOf(name).keys()) {
    const namespace = key.slice(0, key.indexOf("/"));
    if (namespace && !listed.has(namespace)) return `their widest list lacks the namespace ${quoted(namespace)}`;
  }
  return TRACES[name]?.map((trace) => trace(files)).find(Boolean) ?? null;
}

function noSystemPod({ contents }: Files): string | null {
  const pods = [...contents.itemsOf("pods").values()];
  return pods.some(({ namespace }) => namespace === SYSTEM_NAMESPACE) ? null : "none is in kube-system";
}

/** A dump of one component's pods says nothing of the others. An ordinary pod shows that none were picked out. */
function onlyComponents({ contents }: Files): string | null {
  const components = contents.itemsOf("componentPods");
  const hasOrdinaryPod = [...contents.itemsOf("pods")].some(
    ([key, { namespace }]) => namespace === SYSTEM_NAMESPACE && !components.has(key),
  );
  return hasOrdinaryPod ? null : "all are kube-proxy or the control plane, as if picked by label";
}

/** An idle node is normal only where pods are spread over several nodes and no DaemonSet could have put one there. */
function nodeWithoutPods({ nodes, contents }: Files): string | null {
  const pods = [...contents.itemsOf("pods").values()];
  const hosts = new Set(pods.flatMap(({ nodeName }) => nodeName ?? []));
  const hasDaemons = pods.some(({ controller }) => controller?.kind === "DaemonSet");
  const idle = nodes
    .map(({ node }) => nodeOf(node))
    .filter((node) => !node.virtual && !hosts.has(node.name))
    .find((node) => hosts.size < 2 || (hasDaemons && node.ready && !isWindows(node)));
  return idle ? `none runs on the node ${quoted(idle.name)}` : null;
}

function budgetWithoutPods({ contents }: Files): string | null {
  const budgets = [...contents.itemsOf("budgets").values()];
  const matched = new Map<Budget, number>();
  for (const [matching, pods] of countBy([...contents.itemsOf("pods").values()], budgetLookup(budgets))) {
    for (const budget of matching) adjust(matched, budget, pods);
  }
  const short = budgets.find((budget) => budget.currentHealthy > (matched.get(budget) ?? 0));
  return short ? `the budget ${quoted(`${short.namespace}/${short.name}`)} counts more of them` : null;
}
