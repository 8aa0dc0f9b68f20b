// Which of the fleet's rows are shown, and in which groups: the same on the page, in the routes and in the terminal.
import type { FleetPlan, FleetRow } from "@/lib/core/assess/fleet-schema";
import { groupBy } from "@/lib/core/common/collections";
import { Problem } from "@/lib/core/common/problem";
import { listOf } from "@/lib/core/common/text";
import { labelValue } from "@/lib/core/model/labels";
import { publicName } from "@/lib/core/platforms/cluster-name";
import { CONCERNS, type Concern, tagsOf, totalsOf } from "./fleet-wording";

export interface FleetView {
  readonly owner?: string;
  /** Each is KEY=VALUE. */
  readonly tag?: readonly string[];
  readonly groupBy?: string;
  readonly search?: string;
  /** Ids of `CONCERNS`. */
  readonly only?: readonly string[];
}

export function parseTag(text: string): string {
  if (/^[^=;]+=/.test(text)) return text;
  throw new Problem("bad-parameter", `"${text}" is not a tag.`, "Write it like env=prod.");
}

/** True if, for each key in `wanted`, the cluster has one of the values given for that key. */
export function hasTags(cluster: Pick<FleetRow, "tags">, wanted: readonly string[] = []): boolean {
  const own = tagsOf(cluster);
  const byKey = groupBy(wanted, (tag) => tag.split("=")[0]);
  return [...byKey.values()].every((alternatives) => alternatives.some((tag) => own.includes(tag)));
}

export function chosenConcerns({ only = [] }: FleetView): [id: string, Concern][] {
  return Object.entries(CONCERNS).filter(([id]) => only.includes(id));
}

export function rowsInView(rows: readonly FleetRow[], view: FleetView): FleetRow[] {
  const words = (view.search ?? "").toLowerCase().split(/\s+/);
  const concerns = chosenConcerns(view);
  return rows.filter((row) => {
    const { label, cluster, platform, current, summary, error, owners } = row;
    const searched = [
      label,
      publicName(cluster),
      platform,
      current,
      summary,
      error?.message,
      ...owners,
      ...tagsOf(row),
    ];
    const text = searched.join(" ").toLowerCase();
    return (
      (!view.owner || owners.includes(view.owner)) &&
      hasTags(row, view.tag) &&
      concerns.every(([, { holds }]) => holds(row)) &&
      words.every((word) => text.includes(word))
    );
  });
}

/** A sentence that says which filters are on. Null if none is. */
export function filterSentence(view: FleetView): string | null {
  const { owner, tag = [], search = "" } = view;
  const clauses = [
    owner ? `belong to ${owner}` : [],
    [...groupBy(tag, (each) => each.split("=")[0]).values()].map((values) => `are tagged ${values.join(" or ")}`),
    chosenConcerns(view).map(([, { words }]) => `are ${words}`),
    search.trim() ? `match "${search.trim()}"` : [],
  ].flat();
  return clauses.length > 0 ? `This covers only the clusters that ${listOf(clauses, clauses.length)}.` : null;
}

export interface FleetGroup {
  /** Null without `groupBy`, when all rows are one group. */
  readonly title: string | null;
  readonly value: string | null;
  readonly rows: readonly FleetRow[];
}

/** Groups the rows by a tag. The groups are in the order of their first rows. */
export function groupsOf(rows: readonly FleetRow[], { groupBy: key }: FleetView): FleetGroup[] {
  if (!key) return [{ title: null, value: null, rows }];
  return [...groupBy(rows, ({ tags }) => labelValue(tags, key) ?? null)].map(([value, members]) => ({
    title: value === null ? `No ${key}` : `${key}=${value}`,
    value,
    rows: members,
  }));
}

export function toFleetJson(rows: readonly FleetRow[], view: FleetView): FleetPlan {
  const groups = groupsOf(rows, view).map(({ value, rows: members }) => ({
    value,
    clusters: members.map(({ cluster }) => cluster),
    ...totalsOf(members),
  }));
  return { clusters: [...rows], ...(view.groupBy ? { groups } : {}) };
}

/**
 * An export's file name, without its extension. It includes the owner and tags, since a CSV has no title to hold them.
 */
export function fleetFileName({ owner, tag = [] }: FleetView): string {
  return ["skewboard-fleet", owner ?? [], tag]
    .flat()
    .join("-")
    .replace(/[^\w.-]+/g, "-")
    .slice(0, 100);
}
