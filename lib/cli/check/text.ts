import type { Cause } from "@/lib/core/assess/causes";
import type { FindingRecord, Readiness, Verdict } from "@/lib/core/assess/schema";
import { listOf, plural, printable } from "@/lib/core/common/text";
import type { Severity } from "@/lib/core/model/finding";
import type { Step } from "@/lib/core/plan/schema";
import { effectLines } from "@/lib/core/report/drain-effect";
import { downtimeSentence } from "@/lib/core/report/readiness/expectations";
import {
  countOf,
  dataSentence,
  HEADINGS,
  headlineOf,
  judgedSentence,
  outlineOf,
  scopeSentence,
  type UncheckedGroup,
} from "@/lib/core/report/readiness/outline";
import {
  drainsSentence,
  findingTitle,
  messageWithSubject,
  noReturnSentence,
  notesOfStep,
  reachOfFinding,
  reachSentence,
  waiverSentence,
} from "@/lib/core/report/wording";
import { isUnread } from "../exit-code";
import type { Paint, Style } from "../terminal";
import { wrapped } from "../wrap";

export const SEVERITY_STYLES: Record<Severity, Style> = {
  blocker: "red",
  confirm: "magenta",
  warning: "yellow",
  info: "blue",
};
const VERDICT_STYLES: Record<Verdict, Style> = { ready: "green", blocked: "red", unknown: "magenta" };

export interface TextOptions {
  readonly paint: Paint;
  readonly width: number;
  /** Each step has its whole script in place of its main command. */
  readonly scripts?: boolean;
  /** Findings of the severity info are listed, and not just counted. */
  readonly info?: boolean;
}

export function checkText(readiness: Readiness, options: TextOptions): string {
  const { label, current, target, verdict, error } = readiness;
  const { paint } = options;
  const prose = proseWriter(options);
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ["", ...prose("", title, "bold"), ...lines] : [];
  const bullets = (items: readonly string[]): string[] => items.flatMap((text) => prose("  - ", text));
  const causes = (all: readonly Cause[], withFixes: boolean = true): string[] =>
    all.flatMap((cause) => causeLines(cause, withFixes, options));
  const reasons = (groups: readonly UncheckedGroup[]): string[] =>
    groups.map(({ rules, reason }) => `${rules.join(", ")}: ${reason}`);

  const outline = outlineOf(readiness);
  const head = [
    `${paint(label, "bold")}${current && target ? `  ${current} -> ${target}` : ""}  ${paint(verdict.toUpperCase(), VERDICT_STYLES[verdict])}`,
    ...prose("", `${headlineOf(readiness, outline)} ${scopeSentence(readiness) ?? ""}`.trim()),
  ];
  if (error && isUnread(readiness)) return `${[...head, ...prose("", error.message)].join("\n")}\n`;
  const infoLine = `${plural(countOf(outline.info), "finding needs", "findings need")} no action; --info lists them.`;
  const lines = [
    ...head,
    ...section(HEADINGS.forPeople, causes(outline.forPeople)),
    ...section(HEADINGS.missing, bullets(outline.missing)),
    ...section(HEADINGS.forPlan, causes(outline.forPlan, false)),
    ...section(`${HEADINGS.plan}: ${drainsSentence(readiness)}`, planLines(readiness, options)),
    ...section(HEADINGS.warnings, causes(outline.warnings)),
    ...(outline.info.length > 0 && !options.info
      ? ["", ...prose("", `${HEADINGS.info}: ${infoLine}`)]
      : section(HEADINGS.info, causes(outline.info))),
    ...section(
      HEADINGS.waived,
      bullets(
        readiness.waived.map((each) => `${findingTitle(each)}. ${findingSentences(each)} ${waiverSentence(each)}`),
      ),
    ),
    ...section(HEADINGS.notChecked, bullets([...reasons(outline.notChecked), readiness.neverChecked])),
    ...section(HEADINGS.notApplicable, options.info ? bullets(reasons(outline.notApplicable)) : []),
    ...section(HEADINGS.passed, outline.passed.length > 0 ? prose("  ", `${outline.passed.join(". ")}.`) : []),
    ...section(
      "Notes",
      bullets([
        ...readiness.notices,
        reachSentence(readiness),
        `${dataSentence(readiness) ?? ""} ${judgedSentence(readiness)}`.trim(),
      ]),
    ),
  ];
  return `${lines.join("\n")}\n`;
}

/** In the function that it returns, `lead` starts the first line, and later lines are indented to match. */
function proseWriter({ paint, width }: TextOptions): (lead: string, text: string, style?: Style) => string[] {
  return (lead, text, style) =>
    wrapped(printable(text), width - lead.length).map(
      (line, index) => (index === 0 ? lead : " ".repeat(lead.length)) + paint(line, style),
    );
}

function findingSentences(finding: FindingRecord): string {
  const { nodes, owners } = finding;
  const reach = reachOfFinding(finding);
  return [
    finding.new ? "NEW:" : [],
    messageWithSubject(finding),
    reach ? `On ${reach}: ${listOf(nodes)}.` : [],
    owners.length > 0 ? `Owner: ${owners.join(", ")}.` : [],
  ]
    .flat()
    .join(" ");
}

function causeLines({ severity, title, findings }: Cause, withFixes: boolean, options: TextOptions): string[] {
  const prose = proseWriter(options);
  return [
    ...prose("  ", `${severity}: ${title} (${findings[0]?.rule})`, SEVERITY_STYLES[severity]),
    ...findings.flatMap((finding) => [
      ...prose("    - ", findingSentences(finding)),
      ...(withFixes ? prose("      Fix: ", finding.fix) : []),
    ]),
  ];
}

function planLines(readiness: Readiness, options: TextOptions): string[] {
  const { plan, planNotes, checksAfter, pointOfNoReturn: point } = readiness;
  if (plan.length === 0) return [];
  const { paint, scripts } = options;
  const prose = proseWriter(options);
  const margin = " ".repeat(7);
  // A command is never wrapped, so that it can be copied.
  const commands = (lines: readonly string[]): string[] =>
    lines.flatMap((line) => line.split("\n")).map((line) => margin + paint(line, "dim"));
  const notes = (title: string, all: Readiness["planNotes"]): string[] =>
    all.flatMap((note) => [...prose("  ", `${title}: ${note.text}`), ...(scripts ? commands(note.commands) : [])]);
  const stepLines = (step: Step, index: number): string[] => [
    ...(point?.step === index + 1
      ? [
          ...prose("     ", `${noReturnSentence(point)} ${point.backup.text}`, "yellow"),
          ...commands(point.backup.commands),
        ]
      : []),
    ...prose(`${String(index + 1).padStart(3)}. `, step.title),
    // A fix step's notes are left out, since they are already printed under its finding.
    ...[...effectLines(step), ...(step.action === "fix" ? [] : notesOfStep(step))].flatMap((text) =>
      prose(margin, text),
    ),
    ...commands(scripts ? step.commands : step.command ? [step.command] : []),
  ];
  return [
    ...prose("  ", `Downtime: ${downtimeSentence(readiness)}`),
    ...notes("Before you start", planNotes),
    ...plan.flatMap(stepLines),
    ...(scripts
      ? notes("Afterwards", checksAfter)
      : prose("  ", "Add --scripts for each step's guarded script, or -o script for one that runs the plan.", "dim")),
  ];
}
