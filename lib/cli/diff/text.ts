import { capitalised } from "@/lib/core/common/text";
import type { Change, Comparison } from "@/lib/core/diff/schema";
import {
  changeInWords,
  comparisonCaveats,
  comparisonHeadline,
  comparisonTitle,
  kindInWords,
  subjectOf,
} from "@/lib/core/report/changes";
import type { Layout, Style } from "../layout";

const MARKS: Record<Change["change"], [mark: string, style: Style]> = {
  added: ["+", "green"],
  removed: ["-", "red"],
  changed: ["~", "yellow"],
};

export function diffText(comparisons: readonly Comparison[], layout: Layout): string {
  return comparisons.map((comparison) => `${linesOf(comparison, layout).join("\n")}\n`).join("\n");
}

function linesOf(comparison: Comparison, { paint }: Layout): string[] {
  let heading = "";
  let pool: string | null = null;
  const lines = comparison.changes.flatMap((change) => {
    const isNode = change.kind === "node";
    const above: string[] = [];
    const own = isNode || change.kind === "pool" ? "Pools and their nodes" : headingOf(change);
    if (own !== heading) above.push("", paint(own, "bold"));
    // A pool whose nodes were replaced by identical ones has no line of its own, so it gets one above its nodes.
    if (isNode && change.pool !== pool) above.push(paint(`  ~ ${change.pool}: the same versions and size`));
    heading = own;
    pool = isNode ? change.pool : change.name;
    const [mark, style] = MARKS[change.change];
    const words = paint(
      `${subjectOf(change)}: ${changeInWords(change, comparison.byNode)}`,
      isNode ? "dim" : undefined,
    );
    return [...above, `${isNode ? "      " : "  "}${paint(mark, style)} ${words}`];
  });
  return [
    paint(comparisonTitle(comparison), "dim"),
    paint(`${comparisonHeadline(comparison)}.`, "bold"),
    ...comparisonCaveats(comparison).map((caveat) => paint(`note: ${caveat}`)),
  ].concat(lines);
}

function headingOf(change: Change): string {
  return capitalised(kindInWords(change)) + (change.kind === "control-plane" ? "" : "s");
}
