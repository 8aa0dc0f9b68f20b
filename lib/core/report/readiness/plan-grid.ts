// The plan as a grid, with a column for each hop of the control plane.
import type { Readiness } from "@/lib/core/assess/schema";
import { plural } from "@/lib/core/common/text";
import type { Step } from "@/lib/core/plan/schema";
import { readTargetVersion } from "@/lib/core/versions/target-version";

export type Upgrade = Extract<Step, { to: string }>;

export interface Hop {
  /** Names the version that the control plane has during these steps. */
  readonly title: string;
  readonly steps: { readonly step: Upgrade; readonly number: number }[];
}

export function hopsOf({ plan, current, pointOfNoReturn }: Readiness): Hop[] {
  const hops: Hop[] = [{ title: `${pointOfNoReturn ? "First, at" : "At"} ${current}`, steps: [] }];
  for (const [index, step] of plan.entries()) {
    if (step.action === "control-plane") {
      const isHop = readTargetVersion(step.to)?.minor !== readTargetVersion(current ?? "")?.minor;
      hops.push({ title: isHop ? `To ${step.to}` : `Patch ${current}`, steps: [] });
    }
    if ("to" in step) hops.at(-1)?.steps.push({ step, number: index + 1 });
  }
  return hops.filter(({ steps }) => steps.length > 0);
}

/** "replace 14 nodes → 1.35". */
export function moveInWords(step: Upgrade): string {
  if (step.action !== "nodes") return `→ ${step.to}`;
  return `${step.replacesPool ? "replace " : ""}${plural(step.nodeCount, "node")} → ${step.keepsVersion ? "new image" : step.to}`;
}
