import { LRUCache } from "lru-cache";

type Make<Value> = () => Promise<Value>;
type Limits<Value extends object> = Pick<LRUCache<string, Value>, "max" | "ttl"> &
  Partial<Pick<LRUCache<string, Value>, "maxSize" | "sizeCalculation">>;

/** An LRU cache in which all who want a value at the same time share the one call that makes it. */
export class SharedCache<Value extends object> extends LRUCache<string, Value, Make<Value>> {
  /** A value stays for `ttl` after its last use. With a `ttl` of 0, the cache sets no timer. */
  constructor(limits: Limits<Value>) {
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
}
