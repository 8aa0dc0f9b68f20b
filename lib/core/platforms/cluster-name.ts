import { countBy, groupBy, unique } from "@/lib/core/common/collections";
import { Problem } from "@/lib/core/common/problem";
import { listOf } from "@/lib/core/common/text";
import type { ClusterSettings } from "@/lib/core/model/cluster-settings";
import { settingsOf } from "@/lib/core/model/cluster-settings";
import { PLATFORMS } from "./registry";

export const IMPORT_PREFIX = "import-";

const IMPORT = new RegExp(`^${IMPORT_PREFIX}[0-9a-f]{32}(?:/(.+))?$`, "s");
const CONTEXT_NAMES = PLATFORMS.flatMap(({ contextNames }) => contextNames);

/** The part of a context's name that people know it by. */
export function shortName(name: string): string {
  const imported = IMPORT.exec(name);
  if (imported) return imported[1] ? shortName(imported[1]) : "Imported file";
  return CONTEXT_NAMES.map((pattern) => pattern.exec(name)?.groups?.name).find(Boolean) ?? name;
}

/**
 * The name to write in exports. Anyone who knows an import's generated name can read its data, so the original name is
 * used instead.
 */
export function publicName(name: string): string {
  const imported = IMPORT.exec(name);
  return imported ? (imported[1] ?? shortName(name)) : name;
}

/** The clusters that a name could mean. An exact name wins over an alias, and an alias over a short name. */
export function clustersCalled(
  given: string,
  names: readonly string[],
  settings: readonly ClusterSettings[],
): string[] {
  if (names.includes(given)) return [given];
  const aliased = settings.filter(({ alias }) => alias === given).map(({ context }) => context);
  const isMeant = (name: string, called: string): boolean => name === called || shortName(name) === called;
  return names.filter((name) => (aliased.length > 0 ? aliased : [given]).some((called) => isMeant(name, called)));
}

/**
 * The name to show for each cluster: its alias, or else its short name. If two would be equal, each also gets the part
 * of its full name that differs.
 */
export function displayNames(names: readonly string[], settings: readonly ClusterSettings[]): Map<string, string> {
  const partsOf = (name: string): string[] => name.split(/[:/_@]/);
  const labels = [...groupBy(names, (name) => settingsOf(settings, name).alias ?? shortName(name))].flatMap(
    ([short, sameName]) => {
      const uses = countBy(
        sameName.flatMap((name) => unique(partsOf(name))),
        (part) => part,
      );
      return sameName.map((name): [string, string] => {
        if (sameName.length === 1) return [name, short];
        const own = partsOf(name).find((part) => uses.get(part) === 1);
        return [name, own ? `${short} (${own})` : name];
      });
    },
  );
  return new Map(labels);
}

export function ambiguousCluster(given: string, candidates: readonly string[]): Problem {
  return new Problem("unknown-cluster", `"${given}" could be ${listOf(candidates)}.`, "Give the whole name.", 404);
}
