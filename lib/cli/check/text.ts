import type { Cause } from "@/lib/core/assess/causes";
import type { FindingRecord, Readiness } from "@/lib/core/assess/schema";
import { listOf, plural } from "@/lib/core/common/text";
import { baselineSentences } from "@/lib/core/report/baseline-wording";
import { type Block, paragraph } from "@/lib/core/report/document/model";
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
import { type PartName, partsOf } from "@/lib/core/report/readiness/parts";
import { runbookBlocks } from "@/lib/core/report/readiness/plan-blocks";
import { readinessOverview } from "@/lib/core/report/readiness/report";
import { SEVERITY_TONES, VERDICT_TONES } from "@/lib/core/report/tones";
import { drainsSentence, messageWithSubject, reachOfFinding, reachSentence } from "@/lib/core/report/wording";
import { blockLines } from "../document-text";
import { isUnread } from "../exit-code";
import { type Layout, proseWriter, TONE_STYLES } from "../layout";

const SCRIPTS_HINT =
  "Only main commands are shown, and a step may need more. Add --scripts for the full scripts, including those that the notes mention, or -o script for one script that runs the plan.";

export interface TextOptions extends Layout {
  /** Print each step's whole script instead of only its main command. */
  readonly scripts?: boolean;
  /** Findings of the severity info are listed, and not just counted. */
  readonly info?: boolean;
}

/** Several clusters start with a table of verdicts. What is new comes last, where the reader of a CI log looks. */
export function checksText(results: readonly Readiness[], options: TextOptions): string {
  const areSeveral = results.length > 1;
  const overview = areSeveral ? readinessOverview(results).blocks.filter(({ kind }) => kind !== "paragraph") : [];
  const news = results.flatMap((result) =>
    baselineSentences(result).flatMap((text) => paragraph(areSeveral ? `${result.cluster}:` : null, text)),
  );
  const textOf = (blocks: Block[]): string[] =>
    blocks.length > 0 ? [`${blockLines(blocks, options).join("\n")}\n`] : [];
  return [...textOf(overview), ...results.map((result) => checkText(result, options)), ...textOf(news)].join("\n\n");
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
  // Rules are named by their ids here, since ids are what --skip takes.
  const reasons = (groups: readonly UncheckedGroup[]): string[] =>
    groups.map(({ rules, reason }) => `${rules.join(", ")}: ${reason}`);

  const outline = outlineOf(readiness);
  const parts = partsOf(readiness, outline);
  const part = (name: PartName): string[] => section(HEADINGS[name], blockLines(parts[name], options, "  "));
  const head = [
    `${paint(label, "bold")}${current && target ? `  ${current} -> ${target}` : ""}  ${paint(verdict.toUpperCase(), TONE_STYLES[VERDICT_TONES[verdict]])}`,
    ...prose("", `${headlineOf(readiness, outline)} ${scopeSentence(readiness) ?? ""}`.trim()),
  ];
  if (error && isUnread(readiness)) return `${[...head, ...prose("", error.message)].join("\n")}\n`;
  const infoLine = `${plural(countOf(outline.info), "finding needs", "findings need")} no action; --info lists them.`;
  const lines = [
    ...head,
    ...section(HEADINGS.forPeople, causes(outline.forPeople)),
    ...part("missing"),
    ...section(HEADINGS.forPlan, causes(outline.forPlan, false)),
    ...section(`${HEADINGS.plan}: ${drainsSentence(readiness)}`, planLines(readiness, options)),
    ...section(HEADINGS.warnings, causes(outline.warnings)),
    ...(outline.info.length > 0 && !options.info
      ? ["", ...prose("", `${HEADINGS.info}: ${infoLine}`)]
      : section(HEADINGS.info, causes(outline.info))),
    ...part("waived"),
    ...section(HEADINGS.notChecked, bullets([...reasons(outline.notChecked), readiness.neverChecked])),
    ...section(HEADINGS.notApplicable, options.info ? bullets(reasons(outline.notApplicable)) : []),
    ...part("passed"),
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
    ...prose("  ", `${severity}: ${title} (${findings[0]?.rule})`, TONE_STYLES[SEVERITY_TONES[severity]]),
    ...findings.flatMap((finding) => [
      ...prose("    - ", findingSentences(finding)),
      ...(withFixes ? prose("      Fix: ", finding.fix) : []),
    ]),
  ];
}

function planLines(readiness: Readiness, { scripts = false, ...layout }: TextOptions): string[] {
  if (readiness.plan.length === 0) return [];
  const blocks = [
    ...paragraph(`Downtime: ${downtimeSentence(readiness)}`),
    ...paragraph(scripts ? null : SCRIPTS_HINT),
    ...runbookBlocks(readiness, { scripts }),
  ];
  return blockLines(blocks, { ...layout, spaced: true }, "  ");
}
