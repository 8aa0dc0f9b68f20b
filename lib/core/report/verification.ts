// A verification as a ticket and as a test report, and the sentences that the terminal and the page share with them.
import { capitalised, formatDuration, formatNumber, plural } from "@/lib/core/common/text";
import type { TableLine } from "@/lib/core/diff/before-and-after";
import type { Estimate } from "@/lib/core/rollout/estimate";
import { PHASE_TITLES, PHASES } from "@/lib/core/rollout/keys";
import type { OutOfService } from "@/lib/core/rollout/out-of-service";
import type { PoolProgress } from "@/lib/core/rollout/progress";
import type { CheckResult, Verification } from "@/lib/core/rollout/verification";
import {
  badge,
  bar,
  headline,
  type Inline,
  list,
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
  return since === null
    ? state
    : `${state} for ${maybeLonger ? "at least " : ""}${formatDuration(now - Date.parse(since))}`;
}

export function comparedTitle({ kind, name }: TableLine): string {
  const prefixes: Partial<Record<TableLine["kind"], string>> = { pool: "Pool ", image: "Image of ", addon: "Add-on " };
  return `${prefixes[kind] ?? ""}${name}`;
}

export function formatMoment(time: string): string {
  return `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

/** The rarer columns are there only when some pool has a node in them. */
export function countColumns(pools: readonly PoolProgress[]): (keyof typeof PHASE_TITLES)[] {
  return [...PHASES, "missing" as const].filter(
    (column) => (column !== "tooNew" && column !== "missing") || pools.some((pool) => pool[column] > 0),
  );
}

export function checkLines({ summary, issues, accepted }: CheckResult): string[] {
  return [
    ...(summary ? [summary] : []),
    ...issues.map(({ message }) => message),
    ...accepted.map(({ message }) => `Accepted: ${message}`),
  ];
}

function nodeLine(node: OutOfService, checkedAt: string): string {
  return `${node.name} (${node.pool}), ${statePhrase(node, Date.parse(checkedAt))}. ${node.reasons.join(" ")}`.trim();
}

const VERDICT_TONES: Record<Verification["verdict"], Tone> = { done: "good", "not-done": "bad", unknown: "confirm" };
const CHECK_TONES: Record<CheckResult["state"], Tone> = {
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
  const { target, summary, checkedAt, baselineAt, checks, pools, estimate, error } = result;
  const columns = countColumns(pools);
  const against = baselineAt ? `against a baseline of ${formatMoment(baselineAt)}` : "without a baseline";
  const blocks = [
    ...headline(summary, VERDICT_TONES[result.verdict]),
    ...paragraph(
      `Checked at ${formatMoment(checkedAt)}, ${against}.`,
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
    ...section(
      baselineAt ? "Before and after" : "What runs now",
      table(
        baselineAt ? ["What", "Before", "After"] : ["What", "Now"],
        result.comparison.map((line) => [
          comparedTitle(line),
          ...(baselineAt ? [line.before ?? "none"] : []),
          line.after ?? "none",
        ]),
      ),
    ),
    ...section(
      "Pools",
      table(
        ["Pool", ...columns.map((column) => PHASE_TITLES[column]), "Progress"],
        pools.map((pool) => [pool.pool, ...columns.map((column) => formatNumber(pool[column])), progressBar(pool)]),
      ),
    ),
    ...section("Notes", list(result.notices)),
  ];
  const what = target || result.roll.length === 0 ? "Upgrade" : "Roll";
  return { title: `${what} of ${label}${target ? ` to ${target}` : ""}`, blocks };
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
      // A cluster that is stale or unread has no check to blame.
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
