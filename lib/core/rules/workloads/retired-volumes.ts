// Volumes that an upgraded kubelet cannot mount: their type is gone, or is handed to a CSI driver that does not run.

import { groupBy, oncePer, unique } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { Volume } from "@/lib/core/evidence/kinds/volumes";
import { WORKLOAD_KINDS } from "@/lib/core/evidence/kinds/workloads";
import { workloadObjectOf, workloadObjectsOf, workloadOf } from "@/lib/core/evidence/workload-of";
import type { NewFinding } from "@/lib/core/model/finding";
import { referenceTo } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import type { RetiredVolumeType } from "@/lib/core/reference/volume-types";
import { MIGRATED_VOLUME_TYPES, RETIRED_VOLUME_TYPES } from "@/lib/core/reference/volume-types";
import { isLive } from "@/lib/core/rehearsal/pods";
import { formatMinor, type Minor } from "@/lib/core/versions/kubernetes";
import { naming } from "../naming";
import type { RuleContext } from "../rule";
import { nodesOf, qualifiedName } from "./drains";

export type VolumeEvidence = "pods" | "volumes" | (typeof WORKLOAD_KINDS)[number];
type Context = RuleContext<VolumeEvidence>;

const SOURCE = "https://kubernetes.io/docs/concepts/storage/volumes/";

export function unmountableVolumes(context: Context): NewFinding[] {
  const ahead = RETIRED_VOLUME_TYPES.filter(({ goneAt }) => nodesCrossing(goneAt, context).length > 0);
  const findings = ahead.flatMap((retired) => [...inPods(retired, context), ...inTemplates(retired, context)]);
  // A workload is reported once, for the first minor that stops it.
  const bySubject = new Map(findings.toReversed().map((finding) => [finding.subject, finding]));
  return [...[...bySubject.values()].reverse(), ...withoutDrivers(context)];
}

function nodesCrossing(minor: Minor, { drained, target }: Context): ClusterNode[] {
  if (minor > (target ?? 0)) return [];
  return [...drained.values()].filter(({ kubelet }) => (kubelet.minor ?? minor) < minor);
}

const typesByClaim = oncePer((volumes: readonly Volume[]) => new Map(volumes.map(({ claim, type }) => [claim, type])));

/** The pods that mount the type, on nodes whose kubelet crosses the minor. */
function podsMounting(type: string, minor: Minor, context: Context): Pod[] {
  const crossing = new Set(nodesCrossing(minor, context).map(({ name }) => name));
  if (crossing.size === 0) return [];
  const typeOf = typesByClaim(context.read("volumes").items);
  const mounts = ({ namespace, volumeTypes, claims }: Pod): boolean =>
    volumeTypes.includes(type) || claims.some((claim) => typeOf.get(`${namespace}/${claim}`) === type);
  return context.read("pods").items.filter((pod) => mounts(pod) && isLive(pod) && crossing.has(pod.nodeName ?? ""));
}

function typeRemoved(
  workload: string,
  { type, goneAt, fix }: RetiredVolumeType,
  nodes: readonly ClusterNode[],
): NewFinding {
  return {
    severity: "blocker",
    subject: workload,
    variant: "volume-type",
    title: "Volume type removed",
    action: `move ${workload} off ${type} volumes`,
    nodes,
    blocks: "nodes",
    at: goneAt,
    message: `${workload} mounts a volume of the type ${type}, which the kubelet cannot mount from ${formatMinor(goneAt)}. Its pods cannot start on an upgraded node.`,
    fix,
    source: SOURCE,
  };
}

function inPods(retired: RetiredVolumeType, context: Context): NewFinding[] {
  const byWorkload = groupBy(podsMounting(retired.type, retired.goneAt, context), workloadOf);
  return [...byWorkload].map(([workload, pods]) => ({
    ...typeRemoved(workload, retired, nodesOf(pods, context.drained)),
    objects: workloadObjectsOf(pods),
  }));
}

/**
 * Finds the volume type in pod templates. Those of CronJobs and Jobs are required, since between runs or while
 * suspended they have no pod to show it. Other kinds are checked only if they were read.
 */
function inTemplates(retired: RetiredVolumeType, { read, has }: Context): NewFinding[] {
  const kinds = WORKLOAD_KINDS.filter((name) => name === "cronJobs" || name === "jobs" || has(name));
  const workloads = kinds.flatMap((name) => read(name).items);
  return workloads
    .filter(({ template }) => template.volumeTypes.includes(retired.type))
    .map((workload) => ({
      ...typeRemoved(qualifiedName(workload), retired, []),
      objects: [referenceTo(workload.kind, workload)],
      // A workload that is scaled to zero has no pods for the upgrade to break.
      severity: workload.replicas === 0 ? "warning" : "blocker",
    }));
}

function withoutDrivers(context: Context): NewFinding[] {
  return MIGRATED_VOLUME_TYPES.flatMap(({ type, driver, nodePlugin, handedOverAt }): NewFinding[] => {
    // If a kubelet is already past the minor that turns CSI migration on and still mounts these volumes, migration must
    // be turned off there. It then breaks at the later minor, which makes migration mandatory.
    const at = handedOverAt.find((minor) => podsMounting(type, minor, context).length > 0);
    if (at === undefined) return [];
    const all = context.read("pods");
    const isPlugin = (pod: Pod): boolean =>
      [pod.controller?.name ?? pod.name, ...pod.images].some((each) => nodePlugin.test(each));
    if (all.state !== "complete" || all.items.some((pod) => isLive(pod) && isPlugin(pod))) return [];
    const pods = podsMounting(type, at, context);
    return [
      {
        severity: "blocker",
        subject: driver,
        variant: "csi-driver",
        title: "CSI driver missing",
        action: `install the CSI driver ${driver}`,
        nodes: nodesOf(pods, context.drained),
        blocks: "control-plane",
        at,
        ...naming(pods, workloadObjectOf, (some) => ({
          message: `From ${formatMinor(at)}, volumes of the type ${type} are handed to the CSI driver ${driver}, and no pod of that driver runs. The pods of ${listOf(unique(some.map(workloadOf)))} cannot start on an upgraded node.`,
        })),
        fix: `Install ${driver}, with its cloud permissions, before the upgrade. The volumes themselves need no change.`,
        source: SOURCE,
      },
    ];
  });
}
