import { formatNumber } from "@/lib/core/common/text";
import {
  checkLines,
  comparedTitle,
  countColumns,
  estimateSentence,
  formatMoment,
  statePhrase,
} from "@/lib/core/report/verification";
import { PHASE_TITLES } from "@/lib/core/rollout/keys";
import type { CheckResult, Verification } from "@/lib/core/rollout/verification";
import { aligned } from "../aligned";
import type { Paint, Style } from "../terminal";

const VERDICT_STYLES: Record<Verification["verdict"], Style> = { done: "green", "not-done": "red", unknown: "magenta" };
const STATE_STYLES: Record<CheckResult["state"], Style> = {
  passed: "green",
  failed: "red",
  unknown: "magenta",
  skipped: "dim",
};
const TITLE_WIDTH = 14;

export function poolLines({ pools }: Verification): string[] {
  const columns = countColumns(pools);
  const head = ["POOL", ...columns.map((column) => PHASE_TITLES[column].toUpperCase().replace(" ", "-"))];
  const rows = pools.map((pool) => [pool.pool, ...columns.map((column) => formatNumber(pool[column]))]);
  return rows.length > 0 ? aligned([head, ...rows]) : [];
}

export function verifyText(result: Verification, paint: Paint): string {
  const { cluster, target, verdict, summary, estimate, checks, checkedAt, baselineAt, error } = result;
  const now = Date.parse(checkedAt);
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ["", paint(title, "bold"), ...lines.map((line) => `  ${line}`)] : [];
  const linesOfCheck = (check: CheckResult): string[] =>
    checkLines(check).map((line, index) =>
      index === 0
        ? `${paint(check.state.padEnd(8), STATE_STYLES[check.state])} ${check.title.padEnd(TITLE_WIDTH)} ${paint(line)}`
        : `${" ".repeat(TITLE_WIDTH + 10)}${paint(line)}`,
    );
  const acceptable = checks.flatMap(({ issues }) => issues).some(({ subject }) => subject !== null);
  const changed = result.comparison
    .filter(({ before, after }) => before !== after)
    .map((line) => [comparedTitle(line), line.before, line.after]);

  const lines = [
    `${paint(cluster, "bold")}${target ? `  ${paint(target)}` : ""}  ${paint(verdict.toUpperCase().replace("-", " "), VERDICT_STYLES[verdict])}`,
    paint(summary),
    ...(error ? [paint(error.message)] : []),
    ...(estimate ? [estimateSentence(estimate, now)] : []),
    ...section("Checks", checks.flatMap(linesOfCheck)),
    ...section(
      "Nodes out of service",
      result.outOfService.flatMap((node) => [
        `${paint(node.name)}  ${paint(`${statePhrase(node, now)}${node.stuck ? ", stuck" : ""}`, node.stuck ? "red" : "yellow")}`,
        ...node.reasons.map((reason) => `  ${paint(reason)}`),
      ]),
    ),
    ...section("Pools", poolLines(result)),
    ...(baselineAt && changed.length > 0
      ? section(
          `Changed since the baseline of ${formatMoment(baselineAt)}`,
          aligned([["WHAT", "BEFORE", "AFTER"], ...changed]),
        )
      : []),
    ...section("Notes", [
      ...result.notices.map((notice) => paint(notice)),
      ...(acceptable ? ["If the state of a pool or a workload is intended, name it with --accept."] : []),
    ]),
  ];
  return `${lines.join("\n")}\n`;
}
