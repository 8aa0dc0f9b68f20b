import { byKind, type Capture } from "@/lib/core/evidence/capture";
import type { KindName } from "@/lib/core/evidence/registry";
import type { Evidence } from "@/lib/core/model/evidence";

export function kindsIn({ evidence }: Capture): [KindName, Evidence<unknown>][] {
  return Object.entries(evidence) as [KindName, Evidence<unknown>][];
}

/** The capture with other items for each of its kinds. */
export function withItems(capture: Capture, itemsOf: (name: KindName) => readonly unknown[]): Capture {
  const kinds = kindsIn(capture).map(([name, evidence]) => [name, { ...evidence, items: itemsOf(name) }] as const);
  return { ...capture, evidence: byKind(kinds) };
}
