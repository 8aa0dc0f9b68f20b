// A kind with `onlyIf` is read, and asked for, only once other evidence shows that it could matter.
import { unique } from "@/lib/core/common/collections";
import type { Evidence } from "@/lib/core/model/evidence";
import { complete, missing } from "@/lib/core/model/evidence";
import type { Capture, EvidenceByKind } from "./capture";
import { byKind, evidenceOf } from "./capture";
import type { ItemOf, KindName } from "./registry";
import { KIND_NAMES, KINDS } from "./registry";

const NONE = complete<never>([]);

/** The signs that a kind could matter, each with the name of the evidence in which it shows. */
function signsOf(name: KindName): { shownIn: KindName; isIn: (items: readonly unknown[]) => boolean }[] {
  return (KINDS[name].onlyIf ?? []).map(({ kind, isIn }) => {
    const shownIn = KIND_NAMES.find((each) => KINDS[each] === kind);
    if (!shownIn) throw new Error(`${name} depends on ${kind.title}, which is not in the registry.`);
    return { shownIn, isIn };
  });
}

/** These kinds, and those that decide whether they matter. */
export function withDecidingKinds(names: readonly KindName[]): KindName[] {
  return unique(names.flatMap((name) => [...withDecidingKinds(signsOf(name).map(({ shownIn }) => shownIn)), name]));
}

function showsSign(capture: Capture, name: KindName): boolean {
  const signs = signsOf(name);
  return signs.length === 0 || signs.some(({ shownIn, isIn }) => isIn(relevantEvidence(capture, shownIn).items));
}

/**
 * The incomplete kinds that leave `name` uncertain: `name` itself if it is relevant, and otherwise the kinds that could
 * show it to be.
 */
export function kindsLacking(capture: Capture, name: KindName): KindName[] {
  if (!showsSign(capture, name)) return unique(signsOf(name).flatMap(({ shownIn }) => kindsLacking(capture, shownIn)));
  return evidenceOf(capture, name).state === "complete" ? [] : [name];
}

/**
 * The evidence that rules see. A kind with none of its `onlyIf` signs counts as empty, and as complete only if the
 * evidence that would show a sign is complete.
 */
export function relevantEvidence<Name extends KindName>(capture: Capture, name: Name): Evidence<ItemOf<Name>> {
  if (showsSign(capture, name)) return evidenceOf(capture, name);
  const [lacking] = kindsLacking(capture, name);
  return lacking ? { ...evidenceOf(capture, lacking), items: [] } : NONE;
}

/**
 * Reads kinds in parallel, except that a kind with `onlyIf` first waits for the evidence that holds its signs. If that
 * evidence is neither among `names` nor `known`, nothing rules the kind out, and it is read.
 */
export async function readWhereRelevant(
  names: readonly KindName[],
  known: EvidenceByKind,
  read: (name: KindName) => Promise<Evidence<unknown>>,
): Promise<EvidenceByKind> {
  const reads = new Map<KindName, Promise<Evidence<unknown>>>();
  const readOnce = (name: KindName): Promise<Evidence<unknown>> => {
    const evidence = reads.get(name) ?? readIfRelevant(name);
    reads.set(name, evidence);
    return evidence;
  };
  const readIfRelevant = async (name: KindName): Promise<Evidence<unknown>> => {
    if (!KINDS[name].onlyIf) return read(name);
    for (const { shownIn, isIn } of signsOf(name)) {
      const earlier = names.includes(shownIn) ? await readOnce(shownIn) : known[shownIn];
      if (!earlier || isIn(earlier.items)) return read(name);
    }
    return missing(
      "no-input",
      `Skewboard did not read ${KINDS[name].title}, because the cluster showed no sign of them at the time.`,
    );
  };
  return byKind(await Promise.all(names.map(async (name) => [name, await readOnce(name)] as const)));
}
