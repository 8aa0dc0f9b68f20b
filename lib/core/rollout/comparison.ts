import { groupBy, unique } from "@/lib/core/common/collections";
import { formatNumber, listOf, plural } from "@/lib/core/common/text";
import { compareNatural } from "@/lib/core/versions/version";
import type { Baseline, PoolSize } from "./baseline";

/** One line of the before-and-after table. A side is null where the thing was not there, or there is no baseline. */
export interface Compared {
  kind: "control-plane" | "kube-proxy" | "pool" | "addon" | "workloads";
  name: string;
  before: string | null;
  after: string | null;
}

export const NOT_KNOWN = "not known";

/** Whether a side that lacks a line of this kind shows that there was no such thing. */
function wouldShow({ workloads, podsLack, nodesLack }: Baseline, kind: Compared["kind"]): boolean {
  if (kind === "pool") return nodesLack === null;
  return kind !== "control-plane" && workloads !== null && podsLack === null;
}

export function comparisonOf(before: Baseline | null, after: Baseline): Compared[] {
  const lines = (kind: Compared["kind"], read: (side: Baseline) => [name: string, text: string][]): Compared[] => {
    const [was, is] = [new Map(before ? read(before) : []), new Map(read(after))];
    const absent = (side: Baseline | null): string | null => (side && !wouldShow(side, kind) ? NOT_KNOWN : null);
    return unique([...was.keys(), ...is.keys()])
      .filter((name) => was.get(name) || is.get(name))
      .sort(compareNatural)
      .map((name) => ({ kind, name, before: was.get(name) || absent(before), after: is.get(name) || absent(after) }));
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
