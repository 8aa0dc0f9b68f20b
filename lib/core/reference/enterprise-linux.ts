// A minor release of RHEL or a rebuild gets fixes only until the next one. endoflife.date lists only the majors.
import type { OsImage, OsName } from "@/lib/core/versions/os";
import type { Release } from "./types";

const FOLLOW_RHEL: ReadonlySet<OsName | null> = new Set(["RHEL", "Rocky Linux", "AlmaLinux", "Oracle Linux"]);
/** Each major came out in May of this year. A new minor follows every November and May, up to minor 10. */
const FIRST_YEARS: ReadonlyMap<number | undefined, number> = new Map([
  [8, 2019],
  [9, 2022],
  [10, 2025],
]);
const LAST_MINOR = 10;
/** Red Hat's Extended Update Support covers an even minor for two years. */
const EXTENDED_HALF_YEARS = 4;

/**
 * The support dates of a minor such as RHEL 9.4, computed from Red Hat's schedule and rounded to the end of the month.
 * Null for another OS, and for a last minor, which is supported as long as its major.
 */
export function enterpriseLinuxMinor({ name, version }: OsImage): Release | null {
  const [major, minor] = version?.split(".").map(Number) ?? [];
  const firstYear = FIRST_YEARS.get(major);
  if (!FOLLOW_RHEL.has(name) || firstYear === undefined || minor === undefined || minor >= LAST_MINOR) return null;
  const monthOf = (release: number): string =>
    `${firstYear + Math.floor(release / 2)}-${release % 2 === 0 ? "05-31" : "11-30"}`;
  const isExtended = name === "RHEL" && minor % 2 === 0;
  return {
    cycle: `${major}.${minor}`,
    released: null,
    end: monthOf(minor + 1),
    extendedEnd: isExtended ? monthOf(minor + EXTENDED_HALF_YEARS) : null,
  };
}
