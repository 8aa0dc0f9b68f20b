// The flags that each minor's components no longer take. Upstream has no list of them, so the table is kept by hand.
import type { Minor } from "@/lib/core/versions/kubernetes";
import table from "./removed-flags.json" with { type: "json" };

export interface FlagRemoval {
  readonly components: readonly string[];
  /** The first minor that refuses them. */
  readonly removed: Minor;
  /** "--name" if the flag goes, or "--name=value" if only one of its values does. */
  readonly flags: readonly string[];
  /**
   * An extra sentence for the plan's reminder about kubelet flags, which cannot be checked because no API shows them.
   */
  readonly note?: string;
  /** The removal has not been confirmed with a real binary or in its source code. */
  readonly unverified?: boolean;
}

export const FLAG_REMOVALS: readonly FlagRemoval[] = table.removals;

export function removalOfFlag(component: string, flag: string): FlagRemoval | undefined {
  return FLAG_REMOVALS.find(({ components, flags }) => components.includes(component) && flags.includes(flag));
}
