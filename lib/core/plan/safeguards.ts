// What surrounds the steps in a change ticket: the point of no return, and the checks afterwards.

import type { PlanContext, PlanNote } from "@/lib/core/model/playbook";
import { kubectl } from "@/lib/core/platforms/commands/script";
import type { Minor } from "@/lib/core/versions/kubernetes";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import type { PointOfNoReturn, Step } from "./schema";

/** Null for a plan that leaves the control plane alone, since nodes can be put back on an earlier version. */
export function pointOfNoReturnOf(steps: readonly Step[], context: PlanContext): PointOfNoReturn | null {
  const index = steps.findIndex(({ action }) => action === "control-plane");
  return index < 0 ? null : { step: index + 1, backup: context.cluster.platform.playbook.backup(context) };
}

export function checksAfter(target: Minor, context: PlanContext): PlanNote[] {
  const run = kubectl(context);
  const minor = formatMinor(target);
  return [
    {
      text: `The API server reports ${minor}, and is ready.`,
      commands: [`${run} version`, `${run} get --raw /readyz`],
    },
    { text: `Every node is Ready at ${minor}, and none is left cordoned.`, commands: [`${run} get nodes`] },
    {
      text: `Every workload has as many ready replicas as before. Given a snapshot from before the upgrade, skewboard verify --target ${minor} --baseline FILE checks this and the versions.`,
      commands: [`${run} get deployments,statefulsets,daemonsets --all-namespaces`],
    },
    {
      text: "No pod is Pending, and every disruption budget allows what it did before.",
      commands: [
        `${run} get pods --all-namespaces --field-selector status.phase=Pending`,
        `${run} get poddisruptionbudgets --all-namespaces`,
      ],
    },
  ];
}
