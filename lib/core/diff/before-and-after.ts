// A before-and-after table for a change ticket. Unlike a diff, it also lists what has stayed the same.
import { countBy, groupBy } from "@/lib/core/common/collections";
import { formatNumber, listOf, plural } from "@/lib/core/common/text";
import { NO_KUBE_PROXY } from "@/lib/core/history/node-fields";
import { compareNatural } from "@/lib/core/versions/version";
import { joined, paired } from "./change";
import { API_SERVER } from "./control-plane";
import { realNodesOf, type Side, type SideNode } from "./side";

/** One line of the table. A side is null where the thing was not there, or there is no baseline. */
export interface TableLine {
  kind: "control-plane" | "kube-proxy" | "pool" | "image" | "addon" | "workloads";
  name: string;
  before: string | null;
  after: string | null;
}

const NOT_KNOWN = "not known";
export const NOT_KNOWN_BEFORE = "not known from before";

/** Reads a side's cells for one kind of line, and says whether the list is known to be complete. */
type Cells = (side: Side) => { readonly cells: [name: string, text: string][]; readonly isComplete: boolean };

/** The images are shown for the pools that are being rolled. */
export function beforeAndAfter(before: Side | null, after: Side, rolledPools: readonly string[]): TableLine[] {
  const lines = (kind: TableLine["kind"], read: Cells): TableLine[] => {
    const [was, is] = [before && read(before), read(after)];
    return paired(new Map(was?.cells), new Map(is.cells))
      .filter(([, from, to]) => from || to)
      .map(([name, from, to]) => ({
        kind,
        name,
        before: from || (was && !was.isComplete ? NOT_KNOWN_BEFORE : null),
        after: to || (is.isComplete ? null : NOT_KNOWN),
      }));
  };
  const isRolled = ({ pool }: SideNode): boolean => rolledPools.includes(pool);
  return [
    ...lines("control-plane", controlPlaneCells),
    ...lines("kube-proxy", kubeProxyCells),
    ...lines("pool", (side) => poolCells(side, realNodesOf(side), ({ kubelet }) => kubelet)),
    ...lines("image", (side) => poolCells(side, realNodesOf(side).filter(isRolled), imageOf)),
    ...lines("addon", addonCells),
    ...lines("workloads", workloadCells),
  ];
}

const controlPlaneCells: Cells = ({ controlPlane }) => {
  const { answered = [], pods = [] } = controlPlane ?? {};
  // An API server pod's tag usually repeats the version that the server reported, so only other releases are added.
  const others = pods.filter(
    ({ component, version }) =>
      component === API_SERVER && !answered.some((each) => isSameRelease(each.version, version)),
  );
  return {
    cells: [["Control plane", joined([...answered, ...others].map(({ version }) => version))]],
    isComplete: false,
  };
};

function isSameRelease(a: string, b: string): boolean {
  return a.split(/[-+ ]/)[0] === b.split(/[-+ ]/)[0];
}

const kubeProxyCells: Cells = (side) => {
  const versions = realNodesOf(side).map(({ kubeProxy }) => kubeProxy);
  const running = versions.flatMap((version) => (version && version !== NO_KUBE_PROXY ? version : []));
  return { cells: [["kube-proxy", joined(running)]], isComplete: !versions.includes(null) };
};

function poolCells(
  { doubts }: Side,
  nodes: readonly SideNode[],
  versionOf: (node: SideNode) => string | null,
): ReturnType<Cells> {
  const cells = [...groupBy(nodes, ({ pool }) => pool)].map(([pool, members]): [string, string] => {
    const counts = [...countBy(members, (node) => versionOf(node) || "an unknown version")];
    const phrases = counts
      .sort(([a], [b]) => compareNatural(a, b))
      .map(([version, count]) => `${plural(count, "node")} on ${version}`);
    return [pool, listOf(phrases, 4)];
  });
  return { cells, isComplete: doubts.length === 0 };
}

function imageOf({ nodeImage, os, kernel }: SideNode): string {
  return [nodeImage ?? os, kernel && `kernel ${kernel}`].filter(Boolean).join(" with ");
}

const addonCells: Cells = ({ addons }) => ({
  cells: [...groupBy(addons?.value ?? [], ({ name }) => name)].map(([name, found]) => [
    name,
    joined(found.map(({ version }) => version)),
  ]),
  isComplete: addons !== null,
});

const workloadCells: Cells = ({ workloads }) => {
  if (!workloads || workloads.lack || workloads.countedLate) return { cells: [], isComplete: false };
  const sum = (field: "ready" | "pods"): number => workloads.items.reduce((all, each) => all + each[field], 0);
  const ready = `${formatNumber(sum("ready"))} of ${plural(sum("pods"), "pod")} ready`;
  return { cells: [["Workloads", `${ready}, in ${plural(workloads.items.length, "workload")}`]], isComplete: true };
};
