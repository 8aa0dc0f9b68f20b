import { append, countBy, groupBy, least, oncePer, unique } from "@/lib/core/common/collections";
import type { Labels } from "./labels";
import type { Requirement, Selector } from "./selector";
import { matchesSelector, needsLabel } from "./selector";

interface Selecting {
  readonly selector: Selector | null;
}

/**
 * Finds the items whose selector matches some labels, without trying each item, since there can be thousands of both.
 * Labels that no selector tells apart get the same array, so that a caller can cache its own work by that array.
 */
export function selectorIndex<Item extends Selecting>(items: readonly Item[]): (labels: Labels) => readonly Item[] {
  const candidatesFor = candidateIndex(items);
  const cacheKeyOf = distinguishingKey(items.flatMap(({ selector }) => selector ?? []));
  const known = new Map<string, readonly Item[]>();
  return oncePer((labels: Labels) => {
    const key = cacheKeyOf(labels);
    const found =
      known.get(key) ?? candidatesFor(labels).filter(({ selector }) => selector && matchesSelector(selector, labels));
    known.set(key, found);
    return found;
  });
}

/** Indexes each item by its rarest required label: by the key, and also by the value if the selector names one. */
function candidateIndex<Item extends Selecting>(items: readonly Item[]): (labels: Labels) => Item[] {
  const requiredLabelsOf = ({ selector }: Item): Requirement[] => selector?.filter(needsLabel) ?? [];
  const indexKeysOf = ({ key, operator, values }: Requirement): string[] =>
    operator === "In" ? unique(values).map((value) => `${key}=${value}`) : [key];
  const nameOf = (requirement: Requirement): string => String(indexKeysOf(requirement));
  const uses = countBy(items.flatMap(requiredLabelsOf), nameOf);
  const usesOf = (requirement: Requirement): number => uses.get(nameOf(requirement)) ?? 0;

  const indexed = new Map<string, Item[]>();
  const unindexed: Item[] = [];
  for (const item of items) {
    const rarest = least(requiredLabelsOf(item), (a, b) => usesOf(a) - usesOf(b));
    if (rarest) for (const indexKey of indexKeysOf(rarest)) append(indexed, indexKey, item);
    else unindexed.push(item);
  }
  return (labels) => {
    const indexKeys = Object.entries(labels).flatMap(([key, value]) => [key, `${key}=${value}`]);
    return unique([...unindexed, ...indexKeys.flatMap((indexKey) => indexed.get(indexKey) ?? [])]);
  };
}

/**
 * Reduces labels to a key that holds only what these requirements can tell apart, so that equivalent labels share one
 * result.
 */
function distinguishingKey(requirements: readonly Requirement[]): (labels: Labels) => string {
  const byKey = groupBy(requirements, ({ key }) => key);
  const valuesNamedBy = oncePer((onKey: readonly Requirement[]) =>
    onKey.some(({ operator }) => operator === "Gt" || operator === "Lt")
      ? null
      : new Set(onKey.flatMap(({ values }) => values)),
  );
  return (labels) =>
    JSON.stringify(
      Object.entries(labels).flatMap(([key, value]) => {
        const onKey = byKey.get(key);
        return onKey ? [key, valuesNamedBy(onKey)?.has(value) === false ? null : value] : [];
      }),
    );
}
