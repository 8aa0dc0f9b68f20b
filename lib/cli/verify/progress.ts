import { formatDuration, formatNumber, printable } from "@/lib/core/common/text";
import { estimateSentence, statePhrase } from "@/lib/core/report/verification";
import type { Verification } from "@/lib/core/rollout/verification";
import { poolLines } from "./text";

type Stream = Pick<NodeJS.WriteStream, "write" | "isTTY" | "columns" | "rows">;

const BAR_WIDTH = 30;
const MOST_LISTED = 5;
/** CI systems end a job that has been silent for some minutes. */
const LOG_AT_LEAST_EVERY_MS = 60_000;

/** Shows the progress of --wait: redrawn in place on a terminal, and written to a log when something changes. */
export class ProgressDisplay {
  private drawnLines = 0;
  private logged = { state: "", at: 0 };

  constructor(private readonly stream: Stream) {}

  show(results: readonly Verification[], waited: number): void {
    if (this.stream.isTTY && process.env.TERM !== "dumb") this.draw(results, waited);
    else this.log(results, waited);
  }

  clear(): void {
    if (this.drawnLines > 0) this.stream.write(`\x1b[${this.drawnLines}A\r\x1b[J`);
    this.drawnLines = 0;
  }

  private draw(results: readonly Verification[], waited: number): void {
    const details = (result: Verification): string[] =>
      results.length > 1 ? [] : [...obstacles(result), ...poolLines(result).map((line) => `  ${line}`)];
    const lines = [
      `Waiting for ${formatDuration(waited)}. Ctrl-C stops the wait, and not the upgrade.`,
      ...results.flatMap((result) => [...headline(result), ...bar(result), ...details(result)]),
    ];
    // Redrawing moves the cursor up by a count of lines, so no line may wrap or scroll out of view.
    const width = Math.max(20, (this.stream.columns || 80) - 1);
    const fitting = lines
      .flatMap((line) => wrapped(printable(line), width))
      .slice(0, Math.max(1, (this.stream.rows || 24) - 1));
    this.clear();
    this.stream.write(`${fitting.join("\n")}\n`);
    this.drawnLines = fitting.length;
  }

  private log(results: readonly Verification[], waited: number): void {
    const state = JSON.stringify(
      results.map(({ summary, checks, outOfService }) => [summary, checks, outOfService.map(({ reasons }) => reasons)]),
    );
    if (state === this.logged.state && waited - this.logged.at < LOG_AT_LEAST_EVERY_MS) return;
    this.logged = { state, at: waited };
    const lines = results.flatMap((result) => [
      `[${formatDuration(waited)}] ${headline(result).join(" ")}`,
      ...obstacles(result),
    ]);
    this.stream.write(`${lines.map(printable).join("\n")}\n`);
  }
}

function headline({ cluster, summary, estimate, checkedAt, error }: Verification): string[] {
  const more = error?.message ?? (estimate && estimateSentence(estimate, Date.parse(checkedAt)));
  return [`${cluster}: ${summary}`, ...(more ? [more] : [])];
}

function bar({ done, total }: Verification): string[] {
  const filled = "#".repeat(Math.floor((BAR_WIDTH * done) / (total || 1)));
  return total > 0 ? [`[${filled.padEnd(BAR_WIDTH, ".")}] ${formatNumber(done)}/${formatNumber(total)}`] : [];
}

function obstacles({ outOfService, checks, checkedAt }: Verification): string[] {
  const nodes = outOfService.map(
    (node) => `${node.name}: ${statePhrase(node, Date.parse(checkedAt))}. ${node.reasons.join(" ")}`,
  );
  const issues = checks.flatMap(({ title, issues }) => issues.map(({ message }) => `${title}: ${message}`));
  return [nodes, issues]
    .flatMap((lines) => [
      ...lines.slice(0, MOST_LISTED),
      ...(lines.length > MOST_LISTED ? [`and ${formatNumber(lines.length - MOST_LISTED)} more`] : []),
    ])
    .map((line) => `  ${line}`);
}

function wrapped(line: string, width: number): string[] {
  if (line.length <= width) return [line];
  const space = line.lastIndexOf(" ", width);
  const cut = space > width / 2 ? space : width;
  return [line.slice(0, cut), ...wrapped(`    ${line.slice(cut).trimStart()}`, width)];
}
