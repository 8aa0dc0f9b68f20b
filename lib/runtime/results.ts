// The server's cache of results, keyed by job and question. A result is valid for one revision of the evidence.
import { SharedCache } from "./shared-cache";

export interface Subject {
  /** The job, the question and the clusters. Whatever is kept under one key has one type. */
  readonly key: readonly unknown[];
  /** The result is garbage-collected with this object, so that nothing derived from an import outlives the import. */
  readonly owner: object;
  /** About how much memory the result takes, in nodes of a readiness report. */
  readonly size: number;
}

interface Slot {
  /** A result is shared by all who ask the same, so it must not be changed. */
  readonly byOwner: WeakMap<object, unknown>;
  readonly size: number;
}

const MOST_NODES = 200_000;

const cache = new SharedCache<Slot>({
  max: 1024,
  ttl: 60_000,
  maxSize: MOST_NODES,
  sizeCalculation: ({ size }) => Math.min(Math.ceil(size) + 1, MOST_NODES),
});

/** For quick, synchronous work: the result cached for this revision of the evidence, or else a newly derived one. */
export function resultNow<Value>({ key, owner, size }: Subject, revision: string, derive: () => Value): Value {
  const id = JSON.stringify(key);
  const held = cache.get(id)?.byOwner.get(owner) as { value: Value; revision: string } | undefined;
  if (held?.revision === revision) return held.value;
  const value = derive();
  cache.set(id, { byOwner: new WeakMap([[owner, { value, revision }]]), size });
  return value;
}

/** The result of slow work, shared by all who ask while it runs. It is repeated until `isUsable` accepts it. */
export async function sharedResult<Result>(
  { key, owner, size }: Subject,
  derive: () => Promise<Result>,
  isUsable: (result: Result) => boolean,
): Promise<Result> {
  const slot = await cache.obtain(
    JSON.stringify(key),
    async () => ({ byOwner: new WeakMap([[owner, await derive()]]), size }),
    ({ byOwner }) => byOwner.has(owner) && isUsable(byOwner.get(owner) as Result),
  );
  return slot.byOwner.get(owner) as Result;
}
