import { isHandedOver } from "@/lib/core/operators/registry";
import type { RehearsalInput } from "@/lib/core/rehearsal/input";
import { rehearseOnce } from "@/lib/core/rehearsal/rehearse";
import type { Rule } from "../rule";
import { NO_DRAINS } from "./drains";
import { unmountableVolumes, type VolumeEvidence } from "./retired-volumes";
import type { RehearsalKind } from "./stranded/evidence";
import { readForRehearsal } from "./stranded/evidence";
import { lastingTrouble } from "./stranded/lasting-trouble";
import { passingTrouble } from "./stranded/passing-trouble";
import { dataLosses, volumesInLoneZones } from "./stranded/volumes";

export const drainStranded: Rule<RehearsalKind | VolumeEvidence> = {
  id: "drain-stranded",
  title: "Pod has nowhere to go",
  summary: "A pod that has nowhere to go when its node is drained.",
  source: "https://kubernetes.io/docs/concepts/scheduling-eviction/kube-scheduler/",
  needs: ["pods", "budgets", "volumes", "namespaces", "deployments", "replicaSets", "statefulSets", "cronJobs", "jobs"],
  severities: ["blocker", "confirm", "warning", "info"],
  flagsNodes: false,
  check(context) {
    if (context.drained.size === 0) return NO_DRAINS;
    if (context.read("pods").items.length === 0) return { findings: unmountableVolumes(context) };
    const input: RehearsalInput = readForRehearsal(context);
    const rehearsal = rehearseOnce({ ...input, budgets: input.budgets.filter((budget) => !isHandedOver(budget)) });

    // A workload gets one finding, which is the first in this order. Only a proved stall outranks the loss of data.
    const lasting = lastingTrouble(rehearsal, context);
    const serious = [
      ...lasting.filter(({ title }) => title === "Drain will stall"),
      ...dataLosses(input, context),
      ...lasting,
    ];
    const bySubject = new Map(serious.toReversed().map((finding) => [finding.subject, finding]));
    const isReported = (workload: string): boolean => bySubject.has(workload);
    return {
      findings: [
        ...new Set(serious.flatMap(({ subject }) => bySubject.get(subject) ?? [])),
        ...volumesInLoneZones(input, context).filter(({ subject }) => !bySubject.has(subject)),
        ...passingTrouble(rehearsal, input, isReported),
        ...unmountableVolumes(context),
      ],
    };
  },
};
