import type { InstalledAddon } from "@/lib/core/addons/installed";
import { groupBy } from "@/lib/core/common/collections";
import { distinctObjects, type ObjectReference } from "@/lib/core/model/finding";
import { releaseOf } from "@/lib/core/reference/addons/fit";
import { seriesOf } from "@/lib/core/reference/triple";

/** "cilium 1.18": the same for all its patches and namespaces, so that a waiver can name it. */
export function subjectOf({ definition, parts }: InstalledAddon): string {
  return parts ? `${definition.name} ${seriesOf(parts)}` : definition.name;
}

/**
 * Gives separate findings to versions of one subject that differ in their range (a patch release can change it) or in
 * their provider.
 */
export function variantOf({ definition, parts, provider }: InstalledAddon): string | undefined {
  const release = parts && releaseOf(definition, parts);
  const fromPatch = release && release.parts[2] > 0 ? release.since : null;
  return [fromPatch, provider].filter(Boolean).join(":") || undefined;
}

/**
 * Merges the add-ons that would get the same finding. The oldest is kept, since `installedAddons` lists it first, and
 * it gets the workloads of them all.
 */
export function onePerCause(addons: readonly InstalledAddon[]): InstalledAddon[] {
  const groups = groupBy(addons, (addon) => `${subjectOf(addon)} ${variantOf(addon)}`);
  return [...groups.values()].flatMap((group) =>
    group.slice(0, 1).map((first) => ({ ...first, objects: objectsOf(group) })),
  );
}

export function objectsOf(all: readonly { readonly objects?: readonly ObjectReference[] }[]): ObjectReference[] {
  return distinctObjects(all.flatMap(({ objects = [] }) => objects));
}
