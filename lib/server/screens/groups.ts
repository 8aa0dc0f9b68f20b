import { isFlagged, type Profile, type Row } from "@/lib/core/assess/rows";
import { groupBy } from "@/lib/core/common/collections";
import { orderOf, rankingOf } from "@/lib/core/inventory/column";
import type { Filters } from "@/lib/core/inventory/count";
import { columnOf, type Key } from "@/lib/core/inventory/key-names";
import { groupRows, type Query, type Sort, sortRows } from "@/lib/core/inventory/query";
import { tallyOf } from "@/lib/core/inventory/tally";
import { SEVERITIES } from "@/lib/core/model/finding";
import { groupValueOf } from "./cells";

export interface Group {
  readonly id: string;
  readonly key: Key;
  readonly value: string;
  /** Set where groups of one name are kept apart by cluster. */
  readonly cluster: string | null;
  readonly filters: Filters;
  readonly rows: readonly Row[];
}

/**
 * Pools of the same name in two clusters are separate groups. Under a filter on one role, groups of other roles are
 * left out: they would hold only the nodes with both roles, which no link can select.
 */
export function groupsOf(rows: readonly Row[], key: Key, { sort, filters }: Query, severalClusters: boolean): Group[] {
  const byPool = key === "pool" || key === "poolOrRole";
  const apart = severalClusters && byPool;
  const parts: [string | null, readonly Row[]][] = apart ? [...groupBy(rows, (row) => row.cluster)] : [[null, rows]];
  const groups = parts.flatMap(([cluster, own]) =>
    groupRows(sortRows(own, sort), key, filters.get(key)).map(
      ([value, members]): Group => ({
        id: cluster === null ? value : `${cluster}/${value}`,
        key,
        value,
        cluster,
        filters: cluster === null ? { [key]: value } : { [key]: value, cluster },
        rows: members,
      }),
    ),
  );
  if (sort) return sortGroups(groups, key, sort);
  // Versions, zones and the like have an order of their own, which a reader relies on.
  return byPool ? mostUrgentFirst(groups) : groups;
}

/** Groups with a node outside the skew policy, then the others by their worst finding. Equals keep their order. */
function mostUrgentFirst(groups: readonly Group[]): Group[] {
  const rankOf = (profile: Profile): number => {
    if (profile.policy === "outside") return -1;
    return profile.worst && isFlagged(profile) ? SEVERITIES.indexOf(profile.worst) : SEVERITIES.length;
  };
  return groups
    .map((group) => ({ group, rank: Math.min(...tallyOf(group.rows).countBy(rankOf).keys()) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ group }) => group);
}

/** By what each group's own row shows in the sorted column. Under Name, that is the group's name. */
function sortGroups(groups: readonly Group[], groupKey: Key, { key, descending }: Sort): Group[] {
  const byName = key === "name" || key === groupKey;
  const column = byName ? columnOf(groupKey) : rankingOf(columnOf(key));
  const order = orderOf(column);
  return groups
    .map((group) => ({ group, shown: byName ? group.value : groupValueOf(column, group.rows)[0] }))
    .sort((a, b) => (descending && a.shown && b.shown ? order(b.shown, a.shown) : order(a.shown, b.shown)))
    .map(({ group }) => group);
}
