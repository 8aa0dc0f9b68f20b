// Renders a verification as a report and as JUnit. The terminal prints the report, and the page shows parts of it.
import { capitalised, formatDuration, formatNumber, plural } from "@/lib/core/common/text";
import { NOT_KNOWN_BEFORE, type TableLine } from "@/lib/core/diff/before-and-after";
import { formatInstant } from "@/lib/core/history/time";
import type { Estimate } from "@/lib/core/rollout/estimate";
import { PHASE_TITLES, PHASES } from "@/lib/core/rollout/keys";
import type { OutOfService } from "@/lib/core/rollout/out-of-service";
import type { PoolProgress } from "@/lib/core/rollout/progress";
import type { CheckResult, Verification } from "@/lib/core/rollout/verification";
import {
  type Block,
  badge,
  bar,
  headline,
  type Inline,
  list,
  muted,
  paragraph,
  type Report,
  section,
  type Tone,
  table,
} from "./document/model";
import { junitXml, type TestCase } from "./junit-xml";
import { roughDuration } from "./roll-pace";

export function estimateSentence({ secondsLeft, nodesPerHour, lastArrivalAt }: Estimate, now: number): string {
  if (secondsLeft === null) return `No node has arrived for ${formatDuration(now - Date.parse(lastArrivalAt))}.`;
  const pace = nodesPerHour < 1 ? "under 1 node" : plural(Math.round(nodesPerHour), "node");
  return `${secondsLeft < 30 ? "Under a minute" : `About ${roughDuration(secondsLeft)}`} left, at ${pace} an hour.`;
}

/** "cordoned for 3 h". */
export function statePhrase({ state, since, maybeLonger }: OutOfService, now: number): string {
  const time = since === null ? null : now - Date.parse(since);
  // A node that was out of service when it was first seen, a moment ago, has no time worth giving.
  if (time === null || (maybeLonger && time < 1000)) return state;
  return `${state} for ${maybeLonger ? "at least " : ""}${formatDuration(time)}`;
}

function comparedTitle({ kind, name }: TableLine): string {
  const prefixes: Partial<Record<TableLine["kind"], string>> = { pool: "Pool ", image: "Image of ", addon: "Add-on " };
  return `${prefixes[kind] ?? ""}${name}`;
}

/** The columns "Too new" and "Missing" appear only if some pool has such a node. */
export function countColumns(pools: readonly PoolProgress[]): (keyof typeof PHASE_TITLES)[] {
  return [...PHASES, "missing" as const].filter(
    (column) => (column !== "tooNew" && column !== "missing") || pools.some((pool) => pool[column] > 0),
  );
}

function checkLines({ summary, issues, accepted }: CheckResult): string[] {
  return [
    ...(summary ? [summary] : []),
    ...issues.map(({ message }) => message),
    ...accepted.map(({ message }) => `Accepted: ${message}`),
  ];
}

function nodeLine(node: OutOfService, checkedAt: string): string {
  const state = `${statePhrase(node, Date.parse(checkedAt))}${node.stuck ? ", stuck" : ""}`;
  return `${node.name} in ${node.pool}, ${state}. ${node.reasons.join(" ")}`.trim();
}

export const VERIFICATION_TONES: Record<Verification["verdict"], Tone> = {
  done: "good",
  "not-done": "bad",
  unknown: "confirm",
};
export const CHECK_TONES: Record<CheckResult["state"], Tone> = {
  passed: "good",
  failed: "bad",
  unknown: "confirm",
  skipped: "neutral",
};

function progressBar({ done, total }: PoolProgress): Inline {
  return bar(`${formatNumber(done)} of ${formatNumber(total)}`, [
    { size: done, tone: "good" },
    { size: total - done, tone: "neutral" },
  ]);
}

/** The before-and-after report. `label` is what people call the cluster. */
export function verificationReport(result: Verification, label: string): Report {
  const { target, roll } = result;
  const what = target || roll.length === 0 ? "Upgrade" : "Roll";
  return { title: `${what} of ${label}${target ? ` to ${target}` : ""}`, blocks: verificationBlocks(result) };
}

export function verificationBlocks(result: Verification): Block[] {
  const { summary, checkedAt, baselineAt, checks, estimate, error } = result;
  const against = baselineAt ? `against a baseline of ${formatInstant(baselineAt)}` : "without a baseline";
  return [
    ...headline(summary, VERIFICATION_TONES[result.verdict]),
    ...paragraph(
      `Checked at ${formatInstant(checkedAt)}, ${against}.`,
      estimate && estimateSentence(estimate, Date.parse(checkedAt)),
      error?.message ?? null,
    ),
    ...section(
      "Checks",
      table(
        ["Check", "Result", "Detail"],
        checks.flatMap((check) =>
          checkLines(check).map((line, index) =>
            index === 0
              ? [check.title, badge(capitalised(check.state), CHECK_TONES[check.state]), line]
              : ["", "", line],
          ),
        ),
      ),
    ),
    ...section("Nodes out of service", list(result.outOfService.map((node) => nodeLine(node, checkedAt)))),
    ...section(baselineAt ? "Before and after" : "What runs now", comparisonTable(result)),
    ...section("Pools", poolsTable(result)),
    ...section("Notes", list(result.notices)),
  ];
}

/** Values are muted unless they are known to have changed. */
export function comparisonTable({ comparison, baselineAt }: Verification): Block[] {
  const rows = comparison.map((line) => {
    const [before, after] = [line.before ?? "none", line.after ?? "none"];
    if (!baselineAt) return [comparedTitle(line), after];
    return [comparedTitle(line), muted(before), before === after || before === NOT_KNOWN_BEFORE ? muted(after) : after];
  });
  return table(baselineAt ? ["What", "Before", "After"] : ["What", "Now"], rows);
}

export function poolsTable({ pools }: Verification): Block[] {
  const columns = countColumns(pools);
  return table(
    ["Pool", ...columns.map((column) => PHASE_TITLES[column]), "Progress"],
    pools.map((pool) => [pool.pool, ...columns.map((column) => formatNumber(pool[column])), progressBar(pool)]),
  );
}

const RESULTS: Record<CheckResult["state"], TestCase["result"]> = {
  passed: null,
  failed: "failure",
  unknown: "error",
  skipped: "skipped",
};

/** A suite for each cluster, and a case for each check. */
export function verificationJunit(results: readonly Verification[]): string {
  return junitXml(
    results.map(({ cluster, verdict, summary, checks, outOfService, checkedAt, error, notices }) => {
      const cases = checks.map((check): TestCase => {
        const detail = checkLines(check);
        return { name: check.id, result: RESULTS[check.state], message: detail[0] ?? "", detail };
      });
      // A stale or unread cluster has no failing check, so an extra case reports its unknown verdict.
      if (verdict === "unknown" && !cases.some(({ result }) => result === "error")) {
        cases.push({ name: "verdict", result: "error", message: summary, detail: error ? [error.message] : [] });
      }
      return {
        name: cluster,
        cases,
        output: [summary, ...outOfService.map((node) => nodeLine(node, checkedAt)), ...notices],
      };
    }),
  );
}
