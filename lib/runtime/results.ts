// The one cache of what the server derives from evidence: by job and question, for one revision of the evidence.
import { SharedCache } from "./shared-cache";

export interface Derived<Value = unknown> {
  /** Shared by all who ask the same, so it must not be changed. */
  readonly value: Value;
  /** Differs whenever the evidence does. */
  readonly revision: string;
}

export interface Subject {
  /** The job, the question and the clusters. Whatever is kept under one key has one type. */
  readonly key: readonly unknown[];
  /** The result leaves memory with this object, so nothing of an import outlasts it. */
  readonly owner: object;
  /** About how much memory the result takes, in nodes of a readiness report. */
  readonly size: number;
}

interface Slot {
  readonly byOwner: WeakMap<object, Derived>;
  readonly size: number;
}

const MOST_NODES = 200_000;

const cache = new SharedCache<Slot>({
  max: 1024,
  ttl: 60_000,
  maxSize: MOST_NODES,
  sizeCalculation: ({ size }) => Math.min(Math.ceil(size) + 1, MOST_NODES),
});

function slotOf({ owner, size }: Subject, derived: Derived): Slot {
  return { byOwner: new WeakMap([[owner, derived]]), size };
}

/** The result of quick work, which is done at once unless it is held for this revision. */
export function resultNow<Value>(subject: Subject, revision: string, derive: () => Value): Value {
  const key = JSON.stringify(subject.key);
  const held = cache.get(key)?.byOwner.get(subject.owner);
  if (held?.revision === revision) return held.value as Value;
  const value = derive();
  cache.set(key, slotOf(subject, { value, revision }));
  return value;
}

/**
 * The result of slow work, shared by all who ask while it runs. The work is repeated until `isUsable` accepts its
 * result.
 */
export async function sharedResult<Result extends Derived>(
  subject: Subject,
  derive: () => Promise<Result>,
  isUsable: (result: Result) => boolean,
): Promise<Result> {
  const resultIn = ({ byOwner }: Slot): Result => byOwner.get(subject.owner) as Result;
  const slot = await cache.obtain(
    JSON.stringify(subject.key),
    async () => slotOf(subject, await derive()),
    (each) => each.byOwner.has(subject.owner) && isUsable(resultIn(each)),
  );
  return resultIn(slot);
}
