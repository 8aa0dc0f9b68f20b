import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { HOSTNAME_LABEL } from "@/lib/core/model/placement";
import type { DrainContext, Install, Operator, Report } from "./operator";
import { controllerDown, notReady, severityOfUnready, unreadyAmong } from "./reports";

const OSD = "rook-ceph-osd";
const MON = "rook-ceph-mon";
/** Each of these has a Deployment for every node that runs a Ceph daemon. */
const NODE_AGENTS = ["rook-ceph-crashcollector", "rook-ceph-exporter"];
const LEAVE_BUDGETS = "Leave Rook's budgets as they are: they protect the remaining copies of the data.";

export const rook: Operator = {
  title: "Rook",
  source: "https://rook.io/docs/rook/latest-release/Upgrade/health-verification/",
  installOf: (pod) => (runs(pod, OSD, MON) ? "ceph" : null),
  owns: (budget) => budget.owner?.group === "ceph.rook.io" || isOsdBudget(budget) || budget.name === `${MON}-pdb`,
  // Once one OSD is down, Rook swaps its budgets so that the other OSDs of that failure domain can be evicted.
  liftsDuringDrain: isOsdBudget,
  perNodeNameOf: (pod) => (runs(pod, OSD, MON, ...NODE_AGENTS) ? (pod.labels.app ?? null) : null),
  // Rook fails a mon over to another node, under a new name.
  replaces: (pod) => runs(pod, MON, ...NODE_AGENTS),
  onDrain(install, context) {
    return daemonsDown(install, context) ?? recovering(install) ?? withoutOperator(install, context);
  },
};

function runs({ labels }: Pod, ...apps: string[]): boolean {
  return labels.app !== undefined && apps.includes(labels.app);
}

function isOsdBudget({ name }: Budget): boolean {
  return name === OSD || name.startsWith(`${OSD}-`);
}

function daemonsDown({ namespace, pods, held }: Install, context: DrainContext): Report | null {
  const down = unreadyAmong(pods).filter(({ labels }) => held.some((pod) => pod.labels.app === labels.app));
  if (down.length === 0) return null;
  const daemons = [
    ...(down.some((pod) => runs(pod, OSD)) ? ["OSD"] : []),
    ...(down.some((pod) => runs(pod, MON)) ? ["mon"] : []),
  ].join(" and ");
  const inMaintenance = down.every((pod) => context.nodeOf(assignedNodeOf(pod))?.cordoned);
  return {
    severity: inMaintenance ? "confirm" : severityOfUnready(down, context.now),
    title: `Ceph ${daemons} is down`,
    action: `repair the Ceph ${daemons} in ${namespace}`,
    message: `A Ceph ${daemons} is down in ${namespace}: ${notReady(down)}. Rook allows no further eviction until Ceph has recovered.`,
    fix: `${inMaintenance ? "Finish the work on its cordoned node and uncordon it" : `Repair or replace the ${daemons}`}, and wait until ceph status is healthy. ${LEAVE_BUDGETS}`,
  };
}

/** The node of a Ceph daemon's pod. A Pending pod has no nodeName, but its nodeSelector names the node. */
function assignedNodeOf({ nodeName, placement }: Pod): string | null {
  return nodeName ?? placement.nodeSelector.find(({ key }) => key === HOSTNAME_LABEL)?.values[0] ?? null;
}

/** The report for when every Ceph daemon's pod is ready and Rook still allows no eviction. */
function recovering({ namespace, held }: Install): Report | null {
  if (held.length === 0) return null;
  const cause = held.some((pod) => runs(pod, OSD))
    ? "an OSD is missing or the placement groups are not yet clean"
    : "a mon is out of quorum";
  return {
    severity: "confirm",
    title: "Ceph is recovering",
    action: `let Ceph in ${namespace} recover`,
    message: `Rook lets no Ceph daemon in ${namespace} be evicted, although their pods are ready. It does so while ${cause}.`,
    fix: `See what ceph status reports, and wait until it is healthy. ${LEAVE_BUDGETS}`,
  };
}

/** The usual budget allows one OSD to be evicted, so a drain needs the operator only on a node with several OSDs. */
function withoutOperator({ namespace, drained, budgets }: Install, context: DrainContext): Report | null {
  const osds = drained.filter((pod) => runs(pod, OSD));
  if (!budgets.some(isOsdBudget) || new Set(osds.map(({ nodeName }) => nodeName)).size === osds.length) return null;
  // Rook's toolbox and discovery agent run the operator's image too, so they are left out.
  const operators = context.podsOfAddon("rook").filter(({ pod }) => !runs(pod, "rook-ceph-tools", "rook-discover"));
  const down = controllerDown(
    "the Rook operator",
    operators,
    `allow the eviction of a node's other OSDs in ${namespace}`,
  );
  return down && { ...down, pods: osds };
}
