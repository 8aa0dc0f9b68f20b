import { formatNumber, listOf, plural } from "@/lib/core/common/text";
import type { Check, Issue } from "./checks/check";
import type { Progress } from "./progress";

export interface Outcome {
  verdict: "done" | "not-done" | "unknown";
  summary: string;
}

interface Checked extends Pick<Check, "id" | "title" | "failure"> {
  readonly state: string;
  readonly accepted: readonly Issue[];
}

interface Asked {
  /** Null for a roll that asks for no version. */
  readonly target: string | null;
  readonly rolledPools: readonly string[];
  /** False if nothing shows that the cluster was ever below the target. */
  readonly wasUpgraded: boolean;
}

/** The verdict of the checks, with its sentence. */
export function outcomeOf(checks: readonly Checked[], { done, total }: Progress, asked: Asked): Outcome {
  const { target, rolledPools } = asked;
  const rolled = rolledPools.length > 0 ? ", and rolled where that is asked" : "";
  const state = target ? `in service at ${target}${rolled}` : "rolled and in service";
  const share = `${formatNumber(done)} of ${plural(total, "node")} ${done === 1 || total === 1 ? "is" : "are"} ${state}`;
  const count = total === 0 && !target ? "there is no node to roll" : share;
  const failures = checks.filter(({ state }) => state === "failed");
  if (failures.length > 0) {
    // A failure is not named if `count` already shows it. After a complete roll, `count` hides an unhealthy node.
    const isCounted = (id: string): boolean => id === "roll" || (id === "nodes" && (target !== null || done < total));
    const others = failures.filter(({ id }) => !isCounted(id)).map(({ failure }) => failure);
    const rest = others.length > 0 ? `${done === total ? ", but" : ";"} ${listOf(others, others.length)}` : "";
    return { verdict: "not-done", summary: `Not finished: ${count}${rest}.` };
  }
  const open = checks.filter(({ state }) => state === "unknown").map(({ title }) => title.toLowerCase());
  if (open.length > 0) {
    return {
      verdict: "unknown",
      summary: `Unknown: ${count}, but the ${listOf(open, open.length)} could not be confirmed.`,
    };
  }
  const accepted = checks.reduce((sum, check) => sum + check.accepted.length, 0);
  const caveat = accepted > 0 ? `, with ${plural(accepted, "issue")} accepted` : "";
  return { verdict: "done", summary: `${doneSentence(asked)}${caveat}.` };
}

function doneSentence({ target, rolledPools, wasUpgraded }: Asked): string {
  const healthy = `the cluster is ${target ? `at ${target} and ` : ""}healthy`;
  if (rolledPools.length > 0) {
    return `Finished: ${listOf(rolledPools)} ${rolledPools.length > 1 ? "are" : "is"} rolled, and ${healthy}`;
  }
  return `${wasUpgraded ? "Finished" : "No upgrade has been seen"}: ${healthy}`;
}
