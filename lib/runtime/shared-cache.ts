import { LRUCache } from "lru-cache";

type Make<Value> = () => Promise<Value | undefined>;

export interface CacheLimits<Value> {
  readonly max: number;
  /** How long a value stays after its last use. Without it, the cache sets no timer. */
  readonly ttl?: number;
  readonly maxSize?: number;
  readonly sizeCalculation?: (value: Value) => number;
}

/** An LRU cache in which all who want a value at the same time share the one call that makes it. */
export class SharedCache<Value extends object> extends LRUCache<string, Value, Make<Value>> {
  constructor(limits: CacheLimits<Value>) {
    super({
      ...limits,
      ttlAutopurge: true,
      updateAgeOnGet: true,
      // Those who wait for a value still get it if it is evicted meanwhile.
      ignoreFetchAbort: true,
      fetchMethod: (_key, _old, { context: make }) => make(),
    });
  }

  /** The cached or pending value if `isUsable` accepts it, and otherwise a newly made one. */
  async obtain(key: string, make: () => Promise<Value>, isUsable: (value: Value) => boolean): Promise<Value> {
    let value = await this.forceFetch(key, { context: make });
    while (!isUsable(value)) {
      value = await this.forceFetch(key, { context: make, forceRefresh: this.peek(key) === value });
    }
    return value;
  }

  /** Runs `work` unless it is under way already, and keeps nothing. */
  async share(key: string, work: () => Promise<void>): Promise<void> {
    await this.fetch(key, { context: () => work().then(() => undefined) });
  }
}
