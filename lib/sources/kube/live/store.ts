import { isDeepStrictEqual } from "node:util";

/**
 * A collection's items, by namespace and name. Each item, and the array of all, keeps its identity until it changes.
 */
export class Store<Item> {
  #byKey = new Map<string, Item>();
  #items: readonly Item[] | null = null;

  constructor(private readonly onChange: () => void) {}

  get items(): readonly Item[] {
    this.#items ??= [...this.#byKey.values()];
    return this.#items;
  }

  /** The item already held under that key if it is equal, else `item`. */
  reuse(key: string, item: Item): Item {
    const held = this.#byKey.get(key);
    return held !== undefined && isDeepStrictEqual(held, item) ? held : item;
  }

  /** Stores the item, or removes the key if `item` is null. */
  put(key: string, item: Item | null): void {
    if ((item === null ? undefined : this.reuse(key, item)) === this.#byKey.get(key)) return;
    if (item === null) this.#byKey.delete(key);
    else this.#byKey.set(key, item);
    this.#changed();
  }

  /** The items must have gone through `reuse` as their pages arrived, so that comparing them here is quick. */
  replace(items: Map<string, Item>): void {
    const isSame = items.size === this.#byKey.size && [...items].every(([key, item]) => this.#byKey.get(key) === item);
    if (isSame) return;
    this.#byKey = items;
    this.#changed();
  }

  #changed(): void {
    this.#items = null;
    this.onChange();
  }
}
