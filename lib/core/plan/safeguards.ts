// The parts of a plan besides its steps: the point of no return with its backup, and the checks to run afterwards.

import { shellQuote } from "@/lib/core/common/shell";
import type { PlanContext, PlanNote } from "@/lib/core/model/playbook";
import type { Roll } from "@/lib/core/model/roll";
import { guarded } from "@/lib/core/platforms/commands/guard";
import { kubectl } from "@/lib/core/platforms/commands/script";
import type { PointOfNoReturn, Step } from "./schema";

/** Null for a plan that leaves the control plane alone, since nodes can be put back on an earlier version. */
export function pointOfNoReturnOf(steps: readonly Step[], context: PlanContext): PointOfNoReturn | null {
  const index = steps.findIndex(({ action }) => action === "control-plane");
  if (index < 0) return null;
  const { text, commands } = context.cluster.platform.playbook.backup(context);
  return { step: index + 1, backup: { text, commands: guarded(commands, context) } };
}

/**
 * The commands to run after the upgrade. They only read, so they are not `guarded`. `target` is null for an image roll.
 */
export function checksAfter(target: string | null, roll: Roll, context: PlanContext): PlanNote[] {
  const run = kubectl(context);
  const verify = [
    "skewboard verify",
    ...(target ? ["--target", target] : []),
    ...roll.map((pool) => `--roll ${shellQuote(pool)}`),
  ].join(" ");
  return [
    {
      text: target ? `The API server reports ${target}, and is ready.` : "The API server is ready.",
      commands: [`${run} version`, `${run} get --raw /readyz`],
    },
    {
      text: `Every node is Ready${target ? ` at ${target}` : ""}, and none is left cordoned.`,
      commands: [`${run} get nodes`],
    },
    {
      text: `Every workload has as many ready replicas as before. Given a snapshot from before the upgrade, ${verify} --baseline FILE checks this and the versions.`,
      commands: [`${run} get deployments,statefulsets,daemonsets --all-namespaces`],
    },
    {
      text: "No pod is Pending, and every PodDisruptionBudget allows what it did before.",
      commands: [
        `${run} get pods --all-namespaces --field-selector status.phase=Pending`,
        `${run} get poddisruptionbudgets --all-namespaces`,
      ],
    },
  ];
}
