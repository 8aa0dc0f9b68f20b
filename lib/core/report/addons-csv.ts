import type { AddonRecord } from "@/lib/core/addons/schema";
import { publicName } from "@/lib/core/platforms/cluster-name";
import { csvText } from "./csv-text";

/** Scripts read these by position: new columns go at the end. */
const COLUMNS: Record<string, (addon: AddonRecord) => string | null | undefined> = {
  cluster: (addon) => publicName(addon.cluster),
  name: (addon) => addon.name,
  version: (addon) => addon.version,
  namespace: (addon) => addon.namespace,
  image: (addon) => addon.image,
  managed: (addon) => String(addon.managed),
  range_min: (addon) => addon.range?.min,
  range_max: (addon) => addon.range?.max,
  status: (addon) => addon.status,
  judged_at: (addon) => addon.judgedAt,
  upgrade_to: (addon) => addon.upgradeTo,
  provider: (addon) => addon.provider,
  support_ends: (addon) => addon.supportEnds,
  explanation: (addon) => addon.explanation,
  data_as_of: (addon) => addon.dataAsOf,
};

export function toAddonsCsv(addons: readonly AddonRecord[]): string {
  const readers = Object.values(COLUMNS);
  return csvText(Object.keys(COLUMNS), addons, (addon) => readers.map((read) => read(addon)));
}
