import type { Profile, Row } from "@/lib/core/assess/rows";
import { append, groupBy, oncePer } from "@/lib/core/common/collections";
import { asList, type Column } from "./column";

/** A row, and the number of nodes that it stands for. */
type Sample = readonly [row: Row, count: number];

/** Rows counted by profile, so that a figure costs a pass over a few hundred of those, not over every node. */
export class Tally {
  constructor(private readonly samples: readonly Sample[]) {}

  get total(): number {
    return this.samples.reduce((sum, [, count]) => sum + count, 0);
  }

  get profiles(): Profile[] {
    return this.samples.map(([row]) => row.profile);
  }

  /** One row for each profile. */
  get rows(): Row[] {
    return this.samples.map(([row]) => row);
  }

  where(test: (profile: Profile) => boolean): Tally {
    return new Tally(this.samples.filter(([row]) => test(row.profile)));
  }

  countBy<K>(keyOf: (profile: Profile) => K): Map<K, number> {
    return new Map(this.groupBy(keyOf).map(([key, { total }]) => [key, total]));
  }

  groupBy<K>(keyOf: (profile: Profile) => K): [K, Tally][] {
    return [...groupBy(this.samples, ([row]) => keyOf(row.profile))].map(([key, own]) => [key, new Tally(own)]);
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
    const groups = new Map<string, Sample[]>();
    for (const sample of this.samples) for (const value of asList(read(sample[0]))) append(groups, value, sample);
    return new Map([...groups].map(([value, own]) => [value, new Tally(own)]));
  }
}

export const tallyOf = oncePer((rows: readonly Row[]): Tally => {
  const samples = new Map<Profile, [Row, number]>();
  for (const row of rows) {
    const sample = samples.get(row.profile);
    if (sample) sample[1]++;
    else samples.set(row.profile, [row, 1]);
  }
  return new Tally([...samples.values()]);
});

/** A tally that is fine enough for the column: by profile if it is shared, and otherwise node by node. */
export function tallyFor(column: Column, rows: readonly Row[]): Tally {
  return column.isShared ? tallyOf(rows) : new Tally(rows.map((row) => [row, 1]));
}
