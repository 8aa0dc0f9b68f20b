import type { Readiness } from "@/lib/core/assess/schema";
import { fillIn } from "@/lib/core/plan/placeholders";

/** Fills the user's values into every command. Placeholders without a value stay as they are. */
export function filledIn(readiness: Readiness, values: ReadonlyMap<string, string>): Readiness {
  const fill = (line: string): string => fillIn(line, values);
  const inCommands = <Part extends { commands: string[] }>(part: Part): Part => ({
    ...part,
    commands: part.commands.map(fill),
  });
  const { plan, planNotes, checksAfter, pointOfNoReturn, placeholders } = readiness;
  return {
    ...readiness,
    plan: plan.map((step) => ({ ...inCommands(step), command: step.command && fill(step.command) })),
    planNotes: planNotes.map(inCommands),
    checksAfter: checksAfter.map(inCommands),
    pointOfNoReturn: pointOfNoReturn && { ...pointOfNoReturn, backup: inCommands(pointOfNoReturn.backup) },
    placeholders: placeholders.filter(({ name }) => fill(name) === name),
  };
}
