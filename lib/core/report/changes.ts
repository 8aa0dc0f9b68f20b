// Renders a comparison as sentences, as CSV and as a report.
import { groupBy } from "@/lib/core/common/collections";
import { formatDuration, listOf, plural } from "@/lib/core/common/text";
import { VERDICT } from "@/lib/core/diff/compare";
import { CHANGE_KINDS, type Change, type Comparison } from "@/lib/core/diff/schema";
import { fieldInWords } from "@/lib/core/history/node-fields";
import { formatTime } from "@/lib/core/history/time";
import { publicName } from "@/lib/core/platforms/cluster-name";
import { csvText } from "./csv-text";
import { headline, list, type Report, section, table } from "./document/model";

const NOUNS: Record<Change["kind"], string> = {
  "control-plane": "control plane",
  pool: "pool",
  node: "node",
  addon: "add-on",
  finding: "finding",
};

/** Which two things were compared. */
function comparisonTitle({ from, to }: Pick<Comparison, "from" | "to">): string {
  const [before, after] = [publicName(from.cluster), publicName(to.cluster)];
  if (before === after) return `${after}, from ${formatTime(from.at)} to ${formatTime(to.at)}`;
  return `${before} at ${formatTime(from.at)}, and ${after} at ${formatTime(to.at)}`;
}

/** "Changes to the control plane, 2 pools and 70 nodes". */
export function comparisonHeadline({ changes, byNode, notes }: Comparison): string {
  if (changes.length === 0) {
    const qualifier = notes.length > 0 ? " in what could be compared" : "";
    return `${byNode ? "Nothing changed" : "Nothing differs"}${qualifier}`;
  }
  const byKind = groupBy(changes, ({ kind }) => kind);
  const parts = CHANGE_KINDS.flatMap((kind) => headlineParts(kind, byKind.get(kind) ?? []));
  return `${byNode ? "Changes to" : "Differences in"} ${listOf(parts, parts.length)}`;
}

/** What the headline says of one kind's changes. */
function headlineParts(kind: Change["kind"], changes: readonly Change[]): string[] {
  const names = new Set(changes.map(({ name }) => name));
  const counted = (count: number): string[] => (count > 0 ? [plural(count, NOUNS[kind])] : []);
  switch (kind) {
    case "control-plane":
      return names.size > 0 ? ["the control plane"] : [];
    case "node":
      return counted(names.size - replacementsIn(changes));
    case "finding":
      return names.has(VERDICT) ? [...counted(names.size - 1), "the verdict"] : counted(names.size);
    default:
      return counted(names.size);
  }
}

/** Counts a node that left a pool and another that joined it as one replacement. */
function replacementsIn(nodeChanges: readonly Change[]): number {
  return [...groupBy(nodeChanges, ({ pool }) => pool).values()].reduce((sum, ofPool) => {
    const count = (way: Change["change"]): number => ofPool.filter(({ change }) => change === way).length;
    return sum + Math.min(count("removed"), count("added"));
  }, 0);
}

/** The comparison's notes, and one more if part of its period was not recorded. */
export function comparisonCaveats({ notes, gaps }: Pick<Comparison, "notes" | "gaps">): string[] {
  if (gaps.length === 0) return notes;
  const length = formatDuration(gaps.reduce((sum, { since, until }) => sum + Date.parse(until) - Date.parse(since), 0));
  const unrecorded = `Nothing was recorded for ${length} of this time, in ${plural(gaps.length, "period")}.`;
  return [...notes, `${unrecorded} What changed meanwhile is listed, but its time is not known.`];
}

/** The name to show for a change. A finding's subject is taken from its id, which is "rule:subject". */
export function subjectOf({ kind, name, title }: Change): string {
  const subject = kind === "finding" ? name.split(":").slice(1).join(" ") : "";
  return subject ? `${title} (${subject})` : (title ?? name);
}

/** A change without its subject: "64 nodes from v1.34.9 to v1.35.8". */
export function changeInWords({ kind, change, field, from, to, nodes }: Change, byNode: boolean): string {
  const count = nodes === null ? "" : plural(nodes, "node");
  if (change !== "changed") {
    const verb = byNode ? change : `only in the ${change === "added" ? "second" : "first"}`;
    return `${verb} (${count && `${count} on `}${from ?? to})`;
  }
  const named = (kind === "node" || kind === "pool") && !(count && field === "kubelet");
  const what = named ? [fieldInWords(field ?? ""), count].filter(Boolean).join(" of ") : count;
  return `${what} ${byNode ? `from ${from} to ${to}` : `${from} against ${to}`}`.trim();
}

export function kindInWords({ kind }: Change): string {
  return NOUNS[kind];
}

/** Scripts read these by position: new columns go at the end. */
const CSV_COLUMNS = [
  "cluster",
  "kind",
  "name",
  "change",
  "field",
  "from",
  "to",
  "pool",
  "nodes",
  "title",
  "at",
] as const;

/** These columns follow a change's own, and say which two things were compared. */
const SIDE_COLUMNS = ["from_cluster", "from_time", "to_cluster", "to_time"] as const;

export function toChangesCsv(comparisons: readonly Comparison[]): string {
  const rows = comparisons.flatMap(({ changes, from, to }) => {
    const sides = [publicName(from.cluster), from.at, publicName(to.cluster), to.at];
    return changes.map((change) => ({ change, sides }));
  });
  return csvText([...CSV_COLUMNS, ...SIDE_COLUMNS], rows, ({ change, sides }) => [
    ...CSV_COLUMNS.map((key) => (key === "cluster" ? publicName(change.cluster) : change[key])),
    ...sides,
  ]);
}

export function changesReport(comparison: Comparison): Report {
  const { changes, byNode } = comparison;
  const sums = changes.filter(({ kind }) => kind !== "node");
  const nodes = changes.filter(({ kind }) => kind === "node");
  return {
    title: comparisonTitle(comparison),
    blocks: [
      ...headline(`${comparisonHeadline(comparison)}.`, "neutral"),
      ...list(comparisonCaveats(comparison)),
      ...table(
        ["Kind", "Name", byNode ? "Change" : "Difference"],
        sums.map((change) => [kindInWords(change), subjectOf(change), changeInWords(change, byNode)]),
      ),
      ...section(
        "Nodes",
        table(
          ["Pool", "Node", "Change"],
          nodes.map((change) => [change.pool ?? "", change.name, changeInWords(change, byNode)]),
        ),
      ),
    ],
  };
}
