import type { InstalledAddon } from "@/lib/core/addons/installed";
import { type Fit, fitOf, isOutOfRange } from "@/lib/core/reference/addons/fit";
import { type AddonUpgrade, upgradesOf } from "@/lib/core/reference/addons/upgrades";
import type { Day } from "@/lib/core/reference/types";
import type { Minor } from "@/lib/core/versions/kubernetes";

/** Whether one add-on stays in its range while the control plane goes through each minor from `from` to `to`. */
export interface AddonPath {
  readonly addon: InstalledAddon;
  readonly from: Minor;
  readonly to: Minor;
  readonly today: Day;
  readonly fitToday: Fit;
  /** The first minor at which the installed version is out of range, or must be upgraded to match Kubernetes. */
  readonly outAt: Minor | null;
  /** Empty for a provider's build, since the data lists only upstream releases. */
  readonly upgrades: readonly AddonUpgrade[];
  /** The fit at the target, once `upgrades` are made. */
  readonly fitOnArrival: Fit;
}

export function addonPathOf(addon: InstalledAddon, from: Minor, to: Minor, today: Day): AddonPath {
  const { definition, parts, provider, managed } = addon;
  const minors = Array.from({ length: to - from + 1 }, (_, hops) => from + hops);
  const upgrades = parts && provider === null && !managed ? upgradesOf(definition, parts, from, to, today) : [];
  const lastVersion = upgrades.findLast(({ release }) => release)?.release?.parts ?? parts;
  return {
    addon,
    from,
    to,
    today,
    fitToday: fitOf(definition, parts, from),
    outAt: minors.find((minor) => isOutOfRange(fitOf(definition, parts, minor))) ?? upgrades[0]?.hop ?? null,
    upgrades,
    fitOnArrival: fitOf(definition, lastVersion, to),
  };
}
