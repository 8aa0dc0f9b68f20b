// The choices that are left to chance in a real upgrade.

export class RandomChoices {
  /**
   * The scheduler favours the emptiest node, but its other preferences can send a pod to any node. Half of the seeds
   * try each case.
   */
  readonly prefersEmptiest: boolean;
  /** Pods are placed one by one as they are evicted, and not all together in the order of their priority. */
  readonly interleaves: boolean;
  #state: number;

  constructor(seed: number) {
    this.prefersEmptiest = seed % 2 === 0;
    this.interleaves = seed % 4 >= 2;
    this.#state = Math.imul(seed + 1, 0x9e3779b1);
  }

  /** From 0 up to 1. The same evidence must give the same answer, so this is a linear congruential generator. */
  #next(): number {
    this.#state = (Math.imul(this.#state, 1_664_525) + 1_013_904_223) >>> 0;
    return this.#state / 2 ** 32;
  }

  /** Whether the current activity is interrupted here, so that another can run first. */
  interrupts(): boolean {
    return this.interleaves && this.#next() < 0.5;
  }

  oneOf<Item>(items: readonly Item[]): Item | undefined {
    return items[Math.floor(this.#next() * items.length)];
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const drawn = items.map((item) => ({ item, lot: this.#next() }));
    return drawn.sort((a, b) => a.lot - b.lot).map(({ item }) => item);
  }
}
