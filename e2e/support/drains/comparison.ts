// Skewboard's verdict on a scene, and where a real upgrade of that scene contradicts it.
import type { Readiness } from "@/lib/core/assess/schema";
import { byKind } from "@/lib/core/evidence/capture";
import { isResourceKind } from "@/lib/core/evidence/kind";
import { KIND_NAMES, KINDS } from "@/lib/core/evidence/registry";
import type { RawNode } from "@/lib/core/evidence/wire";
import { isDecisive } from "@/lib/core/model/finding";
import { listed, readinessFor } from "@/lib/testing/clusters";
import type { KubeObject } from "../cluster-api";
import type { UpgradeOutcome } from "./scene-cluster";

type Finding = Readiness["findings"][number];

/** The answer for a cluster that holds these objects and no others. */
export function readinessOfObjects(objects: readonly KubeObject[]): Readiness {
  const ofKind = (kind: string): KubeObject[] => objects.filter((object) => object.kind === kind);
  const evidence = byKind(
    KIND_NAMES.flatMap((name) => {
      const kind = KINDS[name];
      return isResourceKind(kind) ? [[name, listed(kind, ofKind(kind.kind))] as const] : [];
    }),
  );
  const [node] = ofKind("Node") as RawNode[];
  return readinessFor({ server: node?.status?.nodeInfo?.kubeletVersion, evidence, target: 35 });
}

export function drainOrderOf({ plan }: Readiness): string[] {
  return plan.flatMap((step) => (step.action === "nodes" ? step.nodes : []));
}

/** The workload's name, which is also its budget's. */
export function workloadIn({ subject }: Finding): string | undefined {
  return subject?.split("/")[1];
}

/** A blocker must come true, and a workload that suffers must be named by a finding that keeps the verdict from ready. */
export function contradictionsBetween(
  { verdict, findings }: Readiness,
  { stalls, stranded }: UpgradeOutcome,
): string[] {
  const cameTrue = (finding: Finding): boolean =>
    finding.title === "Pod cannot run again"
      ? stranded.includes(workloadIn(finding) ?? "")
      : stalls.some(({ node, workload }) => workload === workloadIn(finding) && finding.nodes.includes(node));
  const named = new Set(findings.filter(({ severity }) => isDecisive(severity)).map(workloadIn));
  const missed = verdict === "ready" ? "false ready" : "not named";
  return [
    ...findings
      .filter((finding) => finding.severity === "blocker" && !cameTrue(finding))
      .map(({ message }) => `false alarm: ${message}`),
    ...stalls.flatMap(({ node, workload }) => (named.has(workload) ? [] : `${missed}: ${workload} stalled ${node}`)),
    ...stranded.flatMap((workload) => (named.has(workload) ? [] : `${missed}: ${workload} was stranded`)),
  ];
}
