import { groupBy, unique } from "@/lib/core/common/collections";
import { listOf, plural } from "@/lib/core/common/text";
import type { LonghornVolume } from "@/lib/core/evidence/kinds/longhorn";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { compareSeverity } from "@/lib/core/model/finding";
import { upgradeOf } from "@/lib/core/model/node-upgrade";
import type { DrainContext, Install, Operator, Report } from "./operator";
import { controllerDown, selects } from "./reports";

const COMPONENT_LABEL = "longhorn.io/component";
const INSTANCE_MANAGER = "instance-manager";
const CSI_SIDECARS = ["csi-attacher", "csi-provisioner"];
const DEFAULT_POLICY = "block-if-contains-last-replica";

export const longhorn: Operator = {
  title: "Longhorn",
  source: "https://longhorn.io/docs/latest/maintenance/maintenance/",
  installOf: (pod) => (isInstanceManager(pod) ? INSTANCE_MANAGER : null),
  // Longhorn's budgets have neither an owner nor labels.
  owns: (budget) =>
    selects(budget, COMPONENT_LABEL) || (CSI_SIDECARS.includes(budget.name) && selects(budget, "app", budget.name)),
  liftsDuringDrain: (budget) => selects(budget, COMPONENT_LABEL, INSTANCE_MANAGER),
  perNodeNameOf: (pod) => (isInstanceManager(pod) ? INSTANCE_MANAGER : null),
  replaces: isInstanceManager,
  onDrain(install, context) {
    const managers = context.podsOfAddon("longhorn").filter(({ pod }) => pod.controller?.kind === "DaemonSet");
    const down =
      install.held.length > 0 &&
      controllerDown("longhorn-manager", managers, "remove the PodDisruptionBudget of each cordoned node");
    const reports = [down, ...volumesAtRisk(install, context), attachedByHand(install, context)];
    const [worst, ...others] = reports
      .flatMap((report) => report || [])
      .sort((a, b) => compareSeverity(a.severity, b.severity));
    if (!worst) return null;
    const all = [worst, ...others];
    return {
      ...worst,
      message: all.map(({ message }) => message).join(" "),
      fix: unique(all.map(({ fix }) => fix)).join(" "),
      pods: unique(all.flatMap(({ pods }) => pods ?? install.held)),
    };
  },
};

function isInstanceManager({ labels }: Pod): boolean {
  return labels[COMPONENT_LABEL] === INSTANCE_MANAGER;
}

/** What can happen to a volume, depending on the node-drain-policy, when a node with one of its replicas is drained. */
const RISKS = {
  lastReplica: {
    severity: "blocker",
    effect: "Longhorn blocks the drain of a node that holds the only healthy replica of",
    fix: "Raise each volume's spec.numberOfReplicas to 2 and wait until it is healthy, or request the eviction of the node's replicas in Longhorn.",
  },
  degraded: {
    severity: "confirm",
    effect: "Longhorn blocks a drain until another schedulable node has a healthy replica of",
    fix: "Wait until the other replicas are rebuilt. If they are not, give Longhorn room on another schedulable node.",
  },
  nowhereToEvict: {
    severity: "confirm",
    effect:
      "Longhorn blocks a drain until it has moved the node's replicas, and no other node can take the replicas of",
    fix: `Add a node with a Longhorn disk, or set node-drain-policy to ${DEFAULT_POLICY}.`,
  },
  dataLoss: {
    severity: "blocker",
    effect: "Longhorn's node-drain-policy lets a node be replaced while it holds the only healthy replica of",
    fix: `Set node-drain-policy to ${DEFAULT_POLICY}, and give each volume a second healthy replica.`,
  },
  unguarded: {
    severity: "confirm",
    effect: "Longhorn's node-drain-policy lets nodes be replaced faster than it rebuilds the replicas of",
    fix: `Set node-drain-policy to ${DEFAULT_POLICY}.`,
  },
  outage: {
    severity: "warning",
    effect: "Until a drained node is back, there is no healthy replica of",
    fix: "Give each volume a second healthy replica, or accept the outage.",
  },
} as const;

interface Exposure {
  readonly volume: LonghornVolume;
  /** The drained nodes that hold one of its healthy replicas. */
  readonly holders: readonly string[];
  /** For at least one of the `holders`, no other schedulable node has a healthy replica. */
  readonly isLast: boolean;
  /** Every Longhorn node holds one of its replicas. */
  readonly isEverywhere: boolean;
}

function volumesAtRisk({ pods, drained }: Install, context: DrainContext): Report[] {
  const policy = context.read("longhornSettings").items[0]?.nodeDrainPolicy || DEFAULT_POLICY;
  const replicasOf = groupBy(context.read("longhornReplicas").items, ({ volume }) => volume);
  const managersOn = groupBy(drained, ({ nodeName }) => nodeName);
  const nodeCount = unique(pods.map(({ nodeName }) => nodeName)).length;
  const exposures = context.read("longhornVolumes").items.flatMap((volume): Exposure[] => {
    const nodes = unique((replicasOf.get(volume.name) ?? []).map(({ node }) => node));
    const holders = nodes.filter((node) => managersOn.has(node));
    const schedulable = nodes.filter((name) => context.nodeOf(name)?.ready && !context.nodeOf(name)?.cordoned);
    const isLast = holders.some((holder) => schedulable.every((node) => node === holder));
    return holders.length > 0 ? [{ volume, holders, isLast, isEverywhere: nodes.length >= nodeCount }] : [];
  });
  return [...groupBy(exposures, (each) => riskOf(each, policy, context))].flatMap(([risk, exposed]) => {
    if (risk === null) return [];
    const { severity, effect, fix } = RISKS[risk];
    const names = exposed.map(({ volume }) => volume.claim ?? volume.name);
    return {
      severity,
      title: "Longhorn volume at risk",
      action: `protect ${plural(names.length, "Longhorn volume")}`,
      message: `${effect} ${listOf(names)}.`,
      fix,
      pods: unique(exposed.flatMap(({ holders }) => holders)).flatMap((node) => managersOn.get(node) ?? []),
    };
  });
}

function riskOf(
  { volume, holders, isLast, isEverywhere }: Exposure,
  policy: string,
  { cluster, nodeOf }: DrainContext,
): keyof typeof RISKS | null {
  const upgrades = holders.flatMap((name) => nodeOf(name) ?? []).map((node) => upgradeOf(node, cluster));
  if (policy.startsWith("block-for-eviction")) {
    const mustMove = isLast || policy === "block-for-eviction";
    return mustMove && isEverywhere && !upgrades.every(({ addsFirst }) => addsFirst) ? "nowhereToEvict" : null;
  }
  // The replicas of a detached volume are stopped.
  if (policy === "always-allow" || (policy === "allow-if-replica-is-stopped" && !volume.attached)) {
    if (upgrades.some(({ replaces }) => replaces)) return isLast ? "dataLoss" : "unguarded";
    return isLast && volume.attached ? "outage" : null;
  }
  if (!isLast) return null;
  return volume.numberOfReplicas > 1 ? "degraded" : "lastReplica";
}

/**
 * A drain detaches a volume by evicting the pod that uses it. A volume that was attached by hand has no such pod, so it
 * blocks the drain.
 */
function attachedByHand({ drained }: Install, { read }: DrainContext): Report | null {
  const managersOn = groupBy(drained, ({ nodeName }) => nodeName);
  const attachments = read("longhornAttachments").items.filter(({ node }) => managersOn.has(node));
  if (attachments.length === 0) return null;
  return {
    severity: "blocker",
    title: "Longhorn volume attached by hand",
    action: `detach ${plural(attachments.length, "Longhorn volume")}`,
    message: `Longhorn blocks the drain of a node while a volume is attached to it by hand: ${listOf(attachments.map(({ volume }) => volume))}.`,
    fix: "Detach each such volume in Longhorn.",
    pods: attachments.flatMap(({ node }) => managersOn.get(node) ?? []),
  };
}
