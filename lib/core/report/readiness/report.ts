// The report for a change board: the decision on its first page, and the rest as appendices.
import type { Cause } from "@/lib/core/assess/causes";
import type { FindingRecord, Readiness, SupportEntry, Verdict } from "@/lib/core/assess/schema";
import { formatNumber, listOf, plural } from "@/lib/core/common/text";
import { publicName } from "@/lib/core/platforms/cluster-name";
import { baselineSentences } from "../baseline-wording";
import {
  appendix,
  type Block,
  badge,
  bar,
  folded,
  headline,
  type Inline,
  link,
  list,
  muted,
  paragraph,
  type Report,
  section,
  strong,
  table,
} from "../document/model";
import { SEVERITY_TONES, SUPPORT_TONES, VERDICT_TONES } from "../tones";
import { findingTitle, messageWithSubject, reachOfFinding, reachSentence, waiverSentence } from "../wording";
import { checkTitle } from "./check-titles";
import { expectationsOf, otherAddonSentences, versionChangesOf } from "./expectations";
import {
  causesInWords,
  caveatCounts,
  dataSentence,
  HEADINGS,
  headlineOf,
  judgedSentence,
  type Outline,
  outlineOf,
  scopeSentence,
  subjectsInWords,
  type UncheckedGroup,
} from "./outline";
import { planBlocks, scriptBlocks } from "./plan-blocks";

const MOST_NAMED_NODES = 10;

/** Several clusters open with a table of their verdicts, and go without their scripts, which would fill most pages. */
export function readinessReports(results: readonly Readiness[]): Report[] {
  if (results.length < 2) return results.map((each) => readinessReport(each));
  return [overview(results), ...results.map((each) => readinessReport(each, { scripts: false }))];
}

export function readinessReport(readiness: Readiness, { scripts = true }: { scripts?: boolean } = {}): Report {
  const { label, current, target } = readiness;
  const outline = outlineOf(readiness);
  return {
    title: `Upgrade readiness: ${label}${current && target ? `, ${current} to ${target}` : ""}`,
    blocks: [
      ...decisionBlocks(readiness, outline),
      ...appendix("Appendix: the plan", planBlocks(readiness)),
      ...appendix("Appendix: findings and checks", detailBlocks(readiness, outline)),
      ...appendix("Appendix: the scripts", scripts ? scriptBlocks(readiness) : []),
    ],
  };
}

function decisionBlocks(readiness: Readiness, outline: Outline): Block[] {
  const { cluster, label, verdict, error, notices, neverChecked } = readiness;
  const fullName = publicName(cluster) === label ? null : `The cluster is ${publicName(cluster)}.`;
  const about = [scopeSentence(readiness), fullName, dataSentence(readiness), judgedSentence(readiness)]
    .filter(Boolean)
    .join(" ");
  const opening = [...headline(headlineOf(readiness, outline), VERDICT_TONES[verdict]), ...paragraph(muted(about))];
  if (error && readiness.platform === null) return [...opening, ...paragraph(error.message, error.hint ?? null)];

  const caveats = caveatCounts(readiness, outline).map(([, words]) => words);
  const versions = versionChangesOf(readiness).map(({ what, before, after }) => [what, before, after]);
  return [
    ...opening,
    ...paragraph(error?.message ?? null, ...baselineSentences(readiness)),
    ...section(HEADINGS.forPeople, findingsTable(outline.forPeople)),
    ...section(HEADINGS.missing, list(outline.missing)),
    ...section(HEADINGS.forPlan, list(outline.forPlan.map(causeLine))),
    ...section("What to expect", list(expectationsOf(readiness).map(([name, text]) => [strong(`${name}:`), text]))),
    ...section(HEADINGS.versions, [
      ...table(["What", "Before", "After"], versions),
      ...paragraph(...otherAddonSentences(readiness)),
    ]),
    ...section(
      "Caveats",
      list([
        ...(outline.warnings.length > 0 ? [[strong("Warnings:"), `${causesInWords(outline.warnings)}.`]] : []),
        ...notices,
        `${caveats.length > 0 ? `The appendix lists ${listOf(caveats)}. ` : ""}${neverChecked}`,
      ]),
    ),
  ];
}

function causeLine(cause: Cause): Inline[] {
  const subjects = subjectsInWords(cause);
  return [strong(subjects ? `${cause.title}:` : cause.title), subjects];
}

/** A cause is named on its first row only. */
function findingsTable(causes: readonly Cause[]): Block[] {
  const hasOwners = causes.some(({ findings }) => findings.some(({ owners }) => owners.length > 0));
  const rows = causes.flatMap(({ title, severity, findings }) =>
    findings.map((finding, index) => [
      index === 0 ? [badge(severity, SEVERITY_TONES[severity]), strong(title)] : "",
      findingText(finding),
      finding.fix,
      ...(hasOwners ? [finding.owners.join(", ") || muted("none")] : []),
    ]),
  );
  return table(["Cause", "Finding", "Fix", ...(hasOwners ? ["Owner"] : [])], rows);
}

function findingText(finding: FindingRecord): Inline[] {
  const reach = reachOfFinding(finding);
  return [
    finding.new ? badge("new", "bad") : "",
    messageWithSubject(finding),
    reach ? muted(`On ${reach}.`) : "",
    link(finding.rule, finding.source),
  ];
}

function nodesLine(finding: FindingRecord): string[] {
  const { nodes, severity } = finding;
  return nodes.length === 0 || severity === "info"
    ? []
    : [`${findingTitle(finding)}. On ${listOf(nodes, MOST_NAMED_NODES)}.`];
}

function detailBlocks(readiness: Readiness, outline: Outline): Block[] {
  const { waived, support, lowest, platform, asOf } = readiness;
  if (platform === null) return [];
  const reasons = (groups: readonly UncheckedGroup[]): Block[] =>
    table(
      ["Checks", "Reason"],
      groups.map(({ rules, reason }) => [rules.map(checkTitle).join("; "), reason]),
    );
  return [
    ...section("Cleared by the plan", findingsTable(outline.forPlan)),
    ...section(HEADINGS.warnings, findingsTable(outline.warnings)),
    ...section(HEADINGS.info, findingsTable(outline.info)),
    ...section(
      HEADINGS.waived,
      list(waived.map((each) => [strong(`${findingTitle(each)}.`), ...findingText(each), waiverSentence(each)])),
    ),
    ...folded("The nodes of each finding", list(readiness.findings.flatMap(nodesLine))),
    ...section(HEADINGS.notChecked, reasons(outline.notChecked)),
    ...section(HEADINGS.passed, paragraph(outline.passed.map((title) => `${title}.`).join(" "))),
    ...section(HEADINGS.notApplicable, reasons(outline.notApplicable)),
    ...section(
      "Support dates",
      table(
        ["Release", "Nodes", "Standard support ends", "Extended support ends"],
        support.map((entry) => [
          entry.title,
          formatNumber(entry.nodes),
          supportBar(entry, asOf),
          entry.extendedEnd ?? "",
        ]),
      ),
    ),
    ...section("Lowest versions", [
      ...list(lowest.map(({ component, raw, nodes }) => `${component}: ${raw}, on ${plural(nodes, "node")}`)),
      ...paragraph(reachSentence(readiness)),
    ]),
  ];
}

/** A bar for the release's supported life, filled up to today. */
function supportBar({ released, end, state }: SupportEntry, today: string): Inline {
  if (end === null) return state === "ended" ? "ended long ago" : "no date known";
  const text = state === "ended" ? `${end} (ended)` : end;
  if (released === null) return text;
  const passed = Math.min(1, (Date.parse(today) - Date.parse(released)) / (Date.parse(end) - Date.parse(released)));
  const percent = Math.max(0, Math.round(100 * passed));
  return bar(text, [
    { size: percent, tone: SUPPORT_TONES[state] },
    { size: 100 - percent, tone: null },
  ]);
}

const WORST_FIRST: readonly Verdict[] = ["blocked", "unknown", "ready"];

function reasonOf(readiness: Readiness): string {
  const outline = outlineOf(readiness);
  return causesInWords(outline.forPeople) || headlineOf(readiness, outline);
}

function overview(results: readonly Readiness[]): Report {
  const groups = WORST_FIRST.map((verdict) => ({
    verdict,
    members: results.filter((each) => each.verdict === verdict),
  })).filter(({ members }) => members.length > 0);
  const counts = listOf(groups.map(({ verdict, members }) => `${formatNumber(members.length)} ${verdict}`));
  const shares = groups.map(({ verdict, members }) => ({ size: members.length, tone: VERDICT_TONES[verdict] }));
  const rows = groups.flatMap(({ verdict, members }) =>
    members.map((each) => [
      each.label,
      each.current ?? "",
      each.target ?? "",
      badge(verdict, VERDICT_TONES[verdict]),
      reasonOf(each),
    ]),
  );
  return {
    title: `Upgrade readiness of ${plural(results.length, "cluster")}`,
    blocks: [
      ...headline(`${counts}.`, VERDICT_TONES[groups[0]?.verdict ?? "unknown"]),
      ...paragraph(bar("Each cluster's report follows. For its scripts, check that cluster alone.", shares)),
      ...table(["Cluster", "From", "To", "Verdict", "Why"], rows),
    ],
  };
}
