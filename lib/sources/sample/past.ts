// The samples' past is their present, wound back through a round of patches and then through a minor upgrade.
import { unique } from "@/lib/core/common/collections";
import { DAY_MS, HOUR_MS } from "@/lib/core/common/durations";
import { type Capture, captureOf, evidenceOf } from "@/lib/core/evidence/capture";
import { isoOf } from "@/lib/core/history/time";
import { isControlPlanePod } from "@/lib/core/model/component-pod";
import { complete } from "@/lib/core/model/evidence";
import { type NodeInfo, poolOrRole, type ReportedNode } from "@/lib/core/model/node";
import { nodeOf } from "@/lib/core/platforms/node-of";
import { scramble, times } from "./objects";

export interface SamplePeriod {
  /** Oldest first. The period starts at the first capture. */
  readonly captures: readonly Capture[];
  /** When the period ends. Null if it continues to the present. */
  readonly until: number | null;
}

// These days are counted back from today. The control plane is upgraded first, and then one pool a day.
const FIRST_DAY = 120;
const MINOR_UPGRADE = 74;
const PATCH_ROUND = 19;
const ROLLING_DAYS = 6;
const UNRECORDED = { since: 47, until: 43 };

const VERSION = /^v1\.(\d+)\.(\d+)/;

/** Four months of a sample cluster: a minor upgrade, some days that were not recorded, and a round of patches. */
export function samplePast(present: Capture, now: number): SamplePeriod[] {
  const timeOf = (daysAgo: number): number => now - (now % DAY_MS) - daysAgo * DAY_MS + 10 * HOUR_MS;
  const settled = beforeToday(present);
  const capturesOn = (first: number, upgrade: number): Capture[] =>
    [first, ...times(ROLLING_DAYS + 1, (day) => upgrade - day)].map((day) => woundBack(settled, day, timeOf));
  return [
    { captures: capturesOn(FIRST_DAY, MINOR_UPGRADE), until: timeOf(UNRECORDED.since) },
    { captures: capturesOn(UNRECORDED.until, PATCH_ROUND), until: null },
  ];
}

/** Undoes today's upgrade: nodes less than a day old get the versions that the older nodes still run. */
function beforeToday(present: Capture): Capture {
  const nodes = evidenceOf(present, "nodes").items;
  const isNew = ({ createdAt }: ReportedNode): boolean =>
    Date.parse(present.capturedAt) - Date.parse(`${createdAt}`) < DAY_MS;
  const unrolled = nodes.find((node) => !isNew(node));
  if (!unrolled || !nodes.some(isNew)) return present;
  const { kubeletVersion = "", kernelVersion, osImage, containerRuntimeVersion } = unrolled.nodeInfo;
  const versions = { kubeletVersion, kernelVersion, osImage, containerRuntimeVersion };
  const replaced = nodes.map((node) =>
    isNew(node) ? { ...node, createdAt: null, nodeInfo: { ...node.nodeInfo, ...versions } } : node,
  );
  const server = complete([{ gitVersion: kubeletVersion }]);
  return { ...present, evidence: { ...present.evidence, server, nodes: complete(replaced) } };
}

function woundBack(present: Capture, daysAgo: number, timeOf: (daysAgo: number) => number): Capture {
  const nodes = evidenceOf(present, "nodes").items;
  const gitVersion = evidenceOf(present, "server").items[0]?.gitVersion ?? "";
  const pools = unique(nodes.map((node) => poolOrRole(nodeOf(node))));
  const upgradesUndone = (delay: number): number =>
    [PATCH_ROUND, MINOR_UPGRADE].filter((start) => daysAgo > start - delay).length;

  const names = new Map<string, string>();
  const nodesThen = nodes.flatMap((reported): ReportedNode[] => {
    const node = nodeOf(reported);
    const delay = Math.min(ROLLING_DAYS, pools.indexOf(poolOrRole(node)) + 1);
    // A node that is far behind got there by being left out of the upgrades.
    const isNeglected = minorOf(gitVersion) - minorOf(node.kubelet.raw) >= 2;
    const undone = isNeglected ? 0 : upgradesUndone(delay);
    const taints = node.taints.filter(({ key }) => key !== "node.kubernetes.io/unschedulable");
    const nodeInfo = olderInfo(node.nodeInfo, undone);
    const then = { ...reported, condition: "Ready", cordoned: false, cordonedAt: null, taints, nodeInfo } as const;
    const existed = Date.parse(`${node.createdAt}`) <= timeOf(daysAgo);
    // Self-managed nodes are upgraded in place, while a provider replaces its nodes.
    if (!node.manager || (existed && undone === 0)) return existed ? [then] : [];
    const name = anotherName(node.name, undone);
    names.set(node.name, name);
    const createdAt = isoOf(timeOf([PATCH_ROUND - delay, MINOR_UPGRADE - delay][undone] ?? FIRST_DAY + 30));
    return [{ ...then, name, createdAt, labels: { ...node.labels, "kubernetes.io/hostname": name } }];
  });
  const pods = evidenceOf(present, "componentPods").items.map((pod) => ({
    ...pod,
    nodeName: names.get(pod.nodeName) ?? pod.nodeName,
    image: pod.image.replace(/(?<=:)v1\..*/, (tag) => older(tag, upgradesUndone(isControlPlanePod(pod) ? 0 : 1))),
  }));
  return captureOf(isoOf(timeOf(daysAgo)), {
    server: complete([{ gitVersion: older(gitVersion, upgradesUndone(0)) }]),
    nodes: complete(nodesThen),
    componentPods: complete(pods),
  });
}

function minorOf(version: string): number {
  return Number(VERSION.exec(version)?.[1]);
}

/** A version of Kubernetes as it was none, one or two upgrades earlier. */
function older(version: string, undone: number): string {
  if (undone === 0) return version;
  return version.replace(VERSION, (_, minor, patch) => `v1.${minor - undone + 1}.${Math.max(0, patch - 2)}`);
}

function olderInfo(info: NodeInfo, undone: number): NodeInfo {
  const kubeletVersion = older(info.kubeletVersion ?? "", undone);
  return {
    ...info,
    kubeletVersion,
    kernelVersion: info.kernelVersion?.replace(
      /(?<=[.-])([5-9]\d|1\d\d)\b/,
      (patch) => `${Number(patch) - 9 * undone}`,
    ),
    // Bottlerocket's OS image includes the Kubernetes minor.
    osImage: info.osImage?.replace(/k8s-1\.\d+/, `k8s-1.${minorOf(kubeletVersion)}`),
  };
}

/** The name of the node that this node replaced: the same, but for its last address part or random suffix. */
function anotherName(name: string, undone: number): string {
  return name.replace(/\w+(?=\.|$)/, (end) =>
    end.length < 4 ? `${(Number(end) + 37 * (undone + 1)) % 256}` : scramble(name + undone, end.length),
  );
}
