import type { FindingRecord, Readiness, Verdict } from "@/lib/core/assess/schema";
import { listOf } from "@/lib/core/common/text";
import type { Severity } from "@/lib/core/model/finding";
import type { Step } from "@/lib/core/plan/schema";
import { effectLines } from "@/lib/core/report/drain-effect";
import {
  drainsSentence,
  findingTitle,
  groupedGaps,
  noReturnSentence,
  reachOfFinding,
  reachSentence,
  waiverSentence,
} from "@/lib/core/report/wording";
import { isUnread } from "../exit-code";
import type { Paint, Style } from "../terminal";

export const SEVERITY_STYLES: Record<Severity, Style> = {
  blocker: "red",
  confirm: "magenta",
  warning: "yellow",
  info: "blue",
};
const VERDICT_STYLES: Record<Verdict, Style> = { ready: "green", blocked: "red", unknown: "magenta" };

/** With `scripts`, each step has its whole script in place of its main command. */
export function checkText(readiness: Readiness, paint: Paint, scripts: boolean): string {
  const { cluster, current, target, verdict, error } = readiness;
  const indented =
    (depth: number, style?: Style) =>
    (text: string): string =>
      " ".repeat(depth) + paint(text, style);
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ["", paint(title, "bold"), ...lines] : [];
  const commands = (lines: readonly string[]): string[] =>
    lines.flatMap((line) => line.split("\n")).map(indented(7, "dim"));
  const findingLines = (finding: FindingRecord, waiver?: string): string[] => {
    const reach = reachOfFinding(finding);
    const details = [
      finding.message,
      reach ? `On ${reach}: ${listOf(finding.nodes)}` : [],
      waiver ?? `Fix: ${finding.fix}${finding.resolvedByPlan ? " The plan does this." : ""}`,
    ];
    return [
      `  ${paint(finding.severity.padEnd(8), SEVERITY_STYLES[finding.severity])} ${paint(findingTitle(finding))}  ${paint(finding.rule, "dim")}`,
      ...details.flat().map(indented(11)),
    ];
  };

  const noteLines = (note: Readiness["planNotes"][number]): string[] => [
    `  - ${paint(note.text)}`,
    ...(scripts ? commands(note.commands) : []),
  ];
  const { pointOfNoReturn } = readiness;
  const stepLines = (step: Step, index: number): string[] => [
    ...(pointOfNoReturn?.step === index + 1
      ? [
          indented(5, "yellow")(`${noReturnSentence(pointOfNoReturn)} ${pointOfNoReturn.backup.text}`),
          ...commands(pointOfNoReturn.backup.commands),
        ]
      : []),
    `${String(index + 1).padStart(3)}. ${paint(step.title)}`,
    ...effectLines(step).map(indented(7)),
    // A fix has been spelled out under its finding already.
    ...(step.action === "fix" ? [] : step.notes.map(indented(7))),
    ...commands(scripts ? step.commands : step.command ? [step.command] : step.commands.slice(0, 1)),
  ];

  const head = [
    `${paint(cluster, "bold")}${current && target ? `  ${current} -> ${target}` : ""}  ${paint(verdict.toUpperCase(), VERDICT_STYLES[verdict])}`,
    paint(readiness.summary),
  ];
  if (error && isUnread(readiness)) return `${[...head, paint(error.message)].join("\n")}\n`;
  const lines = [
    ...head,
    reachSentence(readiness),
    ...section(
      "What would settle it",
      readiness.toSettle.map((text) => `  - ${paint(text)}`),
    ),
    ...section(
      "Findings",
      readiness.findings.flatMap((finding) => findingLines(finding)),
    ),
    ...section(
      "Waived",
      readiness.waived.flatMap((finding) => findingLines(finding, waiverSentence(finding))),
    ),
    ...section("Before you start", readiness.planNotes.flatMap(noteLines)),
    ...section(`Plan: ${drainsSentence(readiness)}`, [
      ...readiness.plan.flatMap(stepLines),
      ...(scripts || readiness.plan.length === 0
        ? []
        : [
            "",
            indented(
              2,
              "dim",
            )("Add --scripts for each step's guarded script, or -o script for one that runs the plan."),
          ]),
    ]),
    ...section("Checks afterwards", scripts ? readiness.checksAfter.flatMap(noteLines) : []),
    ...section("Passed", readiness.passed.length > 0 ? [`  ${readiness.passed.join(", ")}`] : []),
    ...section("Not checked", [
      ...groupedGaps(readiness).map(({ rules, cause, reason }) => `  ${rules.join(", ")} (${cause}): ${paint(reason)}`),
      `  ${readiness.neverChecked}`,
    ]),
    ...section(
      "Notes",
      [
        ...readiness.notices,
        `Judged as of ${readiness.asOf}, with support dates of ${readiness.supportDatesAsOf}.`,
      ].map(indented(2)),
    ),
  ];
  return `${lines.join("\n")}\n`;
}
