import { countBy, groupBy, least } from "@/lib/core/common/collections";
import type { Cluster } from "@/lib/core/model/cluster";
import type { ClusterNode } from "@/lib/core/model/node";
import type { Support } from "@/lib/core/model/support";
import { kubernetesSupport, osSupport, runtimeSupport, stateOfSupport } from "@/lib/core/model/support";
import type { Minor } from "@/lib/core/versions/kubernetes";
import { compareNatural, compareTriples, type Triple, type Version } from "@/lib/core/versions/version";
import type { Criteria } from "./criteria";
import type { Lowest, SupportEntry } from "./schema";

/** The support dates of everything that a cluster runs, and of its target. */
export function supportOf(
  cluster: Cluster,
  { lifecycle, today }: Criteria,
  target: Minor | null = null,
): SupportEntry[] {
  const { realNodes, platform, controlPlane } = cluster;
  const entry = (component: SupportEntry["component"], support: Support, nodes: number): SupportEntry => ({
    component,
    title: support.title,
    nodes,
    state: stateOfSupport(support, today),
    released: support.release?.released ?? null,
    end: support.release?.end ?? null,
    extendedEnd: support.release?.extendedEnd ?? null,
  });

  const kubelets = countBy(realNodes, (node) => node.kubelet.minor);
  const minors = new Set([...kubelets.keys(), controlPlane?.oldest ?? null, controlPlane?.newest ?? null, target]);
  const kubernetes = [...minors]
    .filter((minor) => minor !== null)
    .sort((a, b) => a - b)
    .map((minor) => entry("kubernetes", kubernetesSupport(lifecycle, platform, minor), kubelets.get(minor) ?? 0));

  const ofNodes = (component: "os" | "runtime", lookUp: typeof osSupport): SupportEntry[] => {
    const reported = realNodes.filter((node) => node[component].raw !== "");
    const supports = reported.map((node) => lookUp(lifecycle, node));
    return [...groupBy(supports, ({ title }) => title).values()]
      .flatMap((alike) => (alike[0] ? entry(component, alike[0], alike.length) : []))
      .sort((a, b) => compareNatural(a.title, b.title));
  };
  return [...kubernetes, ...ofNodes("os", osSupport), ...ofNodes("runtime", runtimeSupport)];
}

/**
 * The oldest version of each component, since that limits what workloads can rely on. Runtimes are compared only with
 * their own kind.
 */
export function lowestOf({ realNodes }: Cluster): Lowest[] {
  const runtimes = groupBy(realNodes, (node) => node.runtime.name);
  return [
    ...lowest("kubelet", realNodes, (node) => node.kubelet),
    ...lowest("kernel", realNodes, (node) => node.kernel),
    ...[...runtimes.values()].flatMap((nodes) => lowest("runtime", nodes, (node) => node.runtime)),
  ];
}

function lowest(component: string, nodes: readonly ClusterNode[], read: (node: ClusterNode) => Version): Lowest[] {
  const readable = nodes.map(read).filter((version): version is Version & { parts: Triple } => version.parts !== null);
  const found = least(readable, (a, b) => compareTriples(a.parts, b.parts));
  return found ? [{ component, raw: found.raw, nodes: readable.filter(({ raw }) => raw === found.raw).length }] : [];
}
