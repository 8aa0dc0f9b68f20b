// Short labels for an add-on's record. The browser loads this file, so it must not import the reference data.
import { formatNumber, plural } from "@/lib/core/common/text";
import type { AddonRecord } from "./schema";

/**
 * `attention` means out of range or out of support. `provider` means the same, but in a build that a provider
 * maintains.
 */
export type Standing = "attention" | "fine" | "unjudged" | "provider" | "no-range";

export function standingOf({ status, fit, ended, provider }: AddonRecord): Standing {
  if (ended || status === "out-of-range") return provider === null ? "attention" : "provider";
  if (status === "in-range") return "fine";
  return fit === "no-range" ? "no-range" : "unjudged";
}

export function statusWords({ status, fit }: AddonRecord): string {
  return fit === "no-range" ? "no range" : status.replaceAll("-", " ");
}

/** "1.30-1.33", "1.31+", "to 1.32". */
export function rangeLabel({ range }: AddonRecord): string | null {
  if (!range) return null;
  const { min, max } = range;
  if (min === null) return max === null ? null : `to ${max}`;
  if (max === null) return `${min}+`;
  return min === max ? min : `${min}-${max}`;
}

export function supportWords({ retired, ended, supportEnds }: AddonRecord): string | null {
  if (!ended) return null;
  return retired ? `retired ${supportEnds}` : `support ended ${supportEnds}`;
}

/**
 * The headline for a list of add-ons. `incomplete` means that some pods were not read, so there may be more add-ons.
 */
export function headlineOf(standings: readonly Standing[], incomplete: boolean): string {
  const count = (wanted: Standing): number => standings.filter((standing) => standing === wanted).length;
  const total = plural(standings.length, "add-on");
  const [attention, unjudged] = [count("attention"), count("unjudged")];
  if (attention > 0)
    return `${formatNumber(attention)} of ${total} ${attention === 1 ? "is" : "are"} out of range or out of support`;
  if (incomplete) return "Some add-ons may be missing, since some pods were not read";
  if (unjudged > 0) return `The range of ${formatNumber(unjudged)} of ${total} is not known`;
  return standings.length === 0 ? "No known add-on was found" : `Nothing needs attention among ${total}`;
}
