// Dates come from endoflife.date (MIT, see NOTICE) unless a comment names another source.

import { releases } from "@/lib/core/reference/support-dates";
import type { Release } from "@/lib/core/reference/types";

/** From Google's release schedule. endoflife.date lacks the extended dates, and has several standard ones wrong. */
const FROM_GOOGLE = releases(
  ["1.37", null], // Unverified: reported to be offered, with no end date yet
  ["1.36", "2027-08-09", "2028-06-09"],
  ["1.35", "2027-04-11", "2028-02-11"],
  ["1.34", "2027-01-25", "2027-11-25"],
  ["1.33", "2026-08-12", "2027-06-12"],
  ["1.32", "2026-04-27", "2027-02-11"],
  ["1.31", "2026-01-16", "2026-10-22"],
  ["1.30", "2025-09-30", "2026-07-30"],
);

const WRONG_IN_ENDOFLIFE: readonly string[] = ["1.34", "1.33", "1.32"];

const OLDER = releases(
  ["1.29", "2025-04-12"],
  ["1.28", "2025-02-04"],
  ["1.27", "2024-10-01"],
  ["1.26", "2024-06-30"],
  ["1.25", "2024-03-30"],
  ["1.24", "2023-10-31"],
  ["1.23", "2023-07-31"],
  ["1.22", "2023-04-30"],
  ["1.21", "2023-01-31"],
  ["1.20", "2022-08-01"],
  ["1.19", "2022-06-01"],
);

export const GKE_RELEASES: readonly Release[] = [
  ...FROM_GOOGLE.map((release) =>
    WRONG_IN_ENDOFLIFE.includes(release.cycle) ? { ...release, corrected: true } : release,
  ),
  ...OLDER,
];
