import { isDeepStrictEqual } from "node:util";

/** What is kept of a collection, by name. An item, and the array of all, stay the same object until they change. */
export class Store<Item> {
  #byName = new Map<string, Item>();
  #items: readonly Item[] | null = null;

  constructor(private readonly onChange: () => void) {}

  get items(): readonly Item[] {
    this.#items ??= [...this.#byName.values()];
    return this.#items;
  }

  /** The item already held under that name if it is equal, else `item`. */
  reuse(name: string, item: Item): Item {
    const held = this.#byName.get(name);
    return held !== undefined && isDeepStrictEqual(held, item) ? held : item;
  }

  /** Null removes it. */
  put(name: string, item: Item | null): void {
    if ((item === null ? undefined : this.reuse(name, item)) === this.#byName.get(name)) return;
    if (item === null) this.#byName.delete(name);
    else this.#byName.set(name, item);
    this.#changed();
  }

  /** Takes items that went through `reuse` page by page, so that no long comparison happens here. */
  replace(entries: readonly (readonly [string, Item])[]): void {
    const isSame =
      entries.length === this.#byName.size && entries.every(([name, item]) => this.#byName.get(name) === item);
    if (isSame) return;
    this.#byName = new Map(entries);
    this.#changed();
  }

  #changed(): void {
    this.#items = null;
    this.onChange();
  }
}
