// The choices that are left to chance in a real upgrade.

export class RandomChoices {
  /**
   * Whether a pod goes to the emptiest node or to any node that fits. The scheduler favours the emptiest, but its other
   * scores can outweigh that, so half of the seeds try each.
   */
  readonly prefersEmptiest: boolean;
  /**
   * If true, pods are placed one by one as they are evicted. If false, they are placed together in order of priority.
   */
  readonly interleaves: boolean;
  #state: number;

  constructor(seed: number) {
    this.prefersEmptiest = seed % 2 === 0;
    this.interleaves = seed % 4 >= 2;
    this.#state = Math.imul(seed + 1, 0x9e3779b1);
  }

  /** A number from 0 up to 1. The generator is seeded, because the same evidence must always give the same verdict. */
  #next(): number {
    this.#state = (Math.imul(this.#state, 1_664_525) + 1_013_904_223) >>> 0;
    return this.#state / 2 ** 32;
  }

  /** Whether to switch here between evicting and scheduling, which run at the same time in a real cluster. */
  interrupts(): boolean {
    return this.interleaves && this.#next() < 0.5;
  }

  oneOf<Item>(items: readonly Item[]): Item | undefined {
    return items[Math.floor(this.#next() * items.length)];
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const drawn = items.map((item) => ({ item, rank: this.#next() }));
    return drawn.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
  }
}
