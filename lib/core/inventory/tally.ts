import type { Profile, Row } from "@/lib/core/assess/rows";
import { append, groupBy, oncePer } from "@/lib/core/common/collections";
import { asList, type Column } from "./column";

/** A row, and the number of nodes that it stands for. */
type CountedRow = readonly [row: Row, count: number];

/** Rows counted by profile, so that each statistic takes a pass over a few hundred profiles instead of every node. */
export class Tally {
  constructor(private readonly counted: readonly CountedRow[]) {}

  get total(): number {
    return this.counted.reduce((sum, [, count]) => sum + count, 0);
  }

  get profiles(): Profile[] {
    return this.counted.map(([row]) => row.profile);
  }

  /** One row for each profile. */
  get rows(): Row[] {
    return this.counted.map(([row]) => row);
  }

  where(test: (profile: Profile) => boolean): Tally {
    return new Tally(this.counted.filter(([row]) => test(row.profile)));
  }

  countBy<K>(keyOf: (profile: Profile) => K): Map<K, number> {
    return new Map(this.groupBy(keyOf).map(([key, { total }]) => [key, total]));
  }

  groupBy<K>(keyOf: (profile: Profile) => K): [K, Tally][] {
    return [...groupBy(this.counted, ([row]) => keyOf(row.profile))].map(([key, own]) => [key, new Tally(own)]);
  }

  /** The column's note for these nodes. It ends in "on some" if it does not hold for all of them. */
  noteOf({ note }: Column): string | undefined {
    const notes = note ? this.rows.map(note) : [];
    const first = notes.find(Boolean);
    return first && (notes.every(Boolean) ? first : `${first} on some`);
  }

  /**
   * Groups the nodes by their value. A node with several values is in each group. The column must be `shared`, unless
   * this tally came from `tallyFor`.
   */
  byValue({ read }: Column): Map<string, Tally> {
    const groups = new Map<string, CountedRow[]>();
    for (const entry of this.counted) for (const value of asList(read(entry[0]))) append(groups, value, entry);
    return new Map([...groups].map(([value, own]) => [value, new Tally(own)]));
  }
}

export const tallyOf = oncePer((rows: readonly Row[]): Tally => {
  const counted = new Map<Profile, [Row, number]>();
  for (const row of rows) {
    const entry = counted.get(row.profile);
    if (entry) entry[1]++;
    else counted.set(row.profile, [row, 1]);
  }
  return new Tally([...counted.values()]);
});

/** A tally that is fine enough for the column: by profile if it is shared, and otherwise node by node. */
export function tallyFor(column: Column, rows: readonly Row[]): Tally {
  return column.isShared ? tallyOf(rows) : new Tally(rows.map((row) => [row, 1]));
}
