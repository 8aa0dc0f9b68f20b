import { groupBy, unique } from "@/lib/core/common/collections";
import { formatNumber, listOf, plural } from "@/lib/core/common/text";
import { compareNatural } from "@/lib/core/versions/version";
import type { Baseline, PoolSize } from "./baseline";

/** One line of the before-and-after table. A side is null where the thing was not there, or was not seen. */
export interface Compared {
  kind: "control-plane" | "kube-proxy" | "pool" | "addon" | "workloads";
  name: string;
  before: string | null;
  after: string | null;
}

export function comparisonOf(before: Baseline | null, after: Baseline): Compared[] {
  const lines = (kind: Compared["kind"], read: (side: Baseline) => [name: string, text: string][]): Compared[] => {
    const [was, is] = [new Map(before ? read(before) : []), new Map(read(after))];
    return unique([...was.keys(), ...is.keys()])
      .sort(compareNatural)
      .map((name) => ({ kind, name, before: was.get(name) || null, after: is.get(name) || null }))
      .filter((line) => line.before !== null || line.after !== null);
  };
  return [
    ...lines("control-plane", ({ controlPlane }) => [["Control plane", controlPlane.join(", ")]]),
    ...lines("kube-proxy", ({ kubeProxy }) => [["kube-proxy", kubeProxy.join(", ")]]),
    ...lines("pool", ({ pools }) => pools.map((pool) => [pool.name, poolText(pool)])),
    ...lines("addon", ({ addons }) =>
      [...groupBy(addons, ({ name }) => name)].map(([name, found]) => [
        name,
        unique(found.map(({ version }) => version ?? "unknown version")).join(", "),
      ]),
    ),
    ...lines("workloads", (side) => [["Workloads", workloadsText(side)]]),
  ];
}

function poolText({ kubelets }: PoolSize): string {
  return listOf(
    kubelets.map(([version, nodes]) => `${plural(nodes, "node")} on ${version || "an unknown version"}`),
    4,
  );
}

function workloadsText({ workloads, podsLack }: Baseline): string {
  if (!workloads || podsLack) return "";
  const sum = (field: "ready" | "pods"): number => workloads.reduce((all, each) => all + each[field], 0);
  return `${formatNumber(sum("ready"))} of ${plural(sum("pods"), "pod")} ready, in ${plural(workloads.length, "workload")}`;
}
