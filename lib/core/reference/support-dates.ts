// Dates come from endoflife.date (MIT, see NOTICE) unless a comment names another source.
// Where a source gives only a month, the date is that month's last day.
import type { Day, Lifecycle, Release } from "./types";

type Row = readonly [cycle: string, end: Day | null, extendedEnd?: Day | null, released?: Day];

export function releases(...rows: Row[]): Release[] {
  return rows.map(([cycle, end, extendedEnd = null, released = null]) => ({ cycle, released, end, extendedEnd }));
}

const ENTERPRISE_LINUX_REBUILD = releases(["10", "2035-05-31"], ["9", "2032-05-31"], ["8", "2029-05-31"]);

/** The day on which the dates were copied from endoflife.date. A few rows were added later. */
export const DATES_AS_OF: Day = "2026-08-22";

export const KUBERNETES_RELEASES: readonly Release[] = releases(
  ["1.38", "2028-02-28", null, "2026-12-16"], // kubernetes.io's page of the release
  ["1.37", "2027-10-28", null, "2026-08-26"], // kubernetes.io's release schedule, September 2026
  ["1.36", "2027-06-28", null, "2026-04-22"],
  ["1.35", "2027-02-28", null, "2025-12-17"],
  ["1.34", "2026-10-27", null, "2025-08-27"],
  ["1.33", "2026-06-28", null, "2025-04-23"],
  ["1.32", "2026-02-28", null, "2024-12-11"],
  ["1.31", "2025-11-11", null, "2024-08-13"],
  ["1.30", "2025-07-15", null, "2024-04-17"],
  ["1.29", "2025-02-28", null, "2023-12-13"],
  ["1.28", "2024-10-28", null, "2023-08-15"],
  ["1.27", "2024-06-28", null, "2023-04-11"],
  ["1.26", "2024-02-28", null, "2022-12-08"],
  ["1.25", "2023-10-27", null, "2022-08-23"],
  ["1.24", "2023-07-28", null, "2022-05-03"],
  ["1.23", "2023-02-28", null, "2021-12-07"],
  ["1.22", "2022-10-28", null, "2021-08-04"],
  ["1.21", "2022-06-28", null, "2021-04-08"],
  ["1.20", "2022-02-28", null, "2020-12-08"],
  ["1.19", "2021-10-28", null, "2020-08-26"],
);

/** Runtimes and operating systems. Each provider's own dates are in its folder of platforms/. */
export const NODE_SOFTWARE_RELEASES: Lifecycle["products"] = {
  // From containerd's RELEASES.md. Long-term branches outlive later ones.
  containerd: releases(
    ["2.4", "2027-04-26"],
    ["2.3", "2028-04-30"],
    ["2.2", "2026-11-06"],
    ["2.1", "2026-07-03"],
    ["2.0", "2027-03-31"],
    ["1.7", "2026-09-30"],
    ["1.6", "2025-08-23"],
    ["1.5", "2023-02-28"],
    ["1.4", "2022-03-03"],
    ["1.3", "2021-03-04"],
    ["1.2", "2020-10-15"],
  ),
  ubuntu: releases(
    ["26.04", "2031-04-30", "2036-04-30"],
    ["24.04", "2029-05-31", "2036-05-31"],
    ["22.04", "2027-04-01", "2032-04-09"],
    ["20.04", "2025-05-31", "2030-04-02"],
    ["18.04", "2023-05-31", "2028-04-01"],
  ),
  debian: releases(
    ["13", "2028-08-09", "2030-06-30"],
    ["12", "2026-07-11", "2028-06-30"],
    ["11", "2024-08-14", "2026-08-31"],
    ["10", "2022-09-10", "2024-06-30"],
  ),
  rhel: releases(
    ["10", "2035-05-31", "2039-05-31"],
    ["9", "2032-05-31", "2036-05-31"],
    ["8", "2029-05-31", "2033-05-31"],
    ["7", "2024-06-30", "2029-05-31"],
  ),
  "rocky-linux": ENTERPRISE_LINUX_REBUILD,
  almalinux: ENTERPRISE_LINUX_REBUILD,
  centos: releases(["8", "2021-12-31"], ["7", "2024-06-30"]),
  "centos-stream": releases(["10", "2030-05-31"], ["9", "2027-05-31"], ["8", "2024-05-31"]),
  "oracle-linux": releases(
    ["9", "2032-06-30", "2035-06-30"],
    ["8", "2029-07-31", "2032-07-31"],
    ["7", "2024-12-31", "2028-06-30"],
  ),
  "amazon-linux": releases(["2023", "2029-06-30"], ["2018", "2023-12-31"], ["2", "2026-06-30"]),
  sles: releases(
    ["16.0", "2027-11-30", "2030-11-30"],
    ["15.7", "2031-07-31", "2034-07-31"],
    ["15.6", "2025-12-31", "2028-12-31"],
    ["15.5", "2024-12-31", "2027-12-31"],
    ["15.4", "2023-12-31", "2026-12-31"],
  ),
  "windows-server": releases(
    ["2025", "2034-11-14"],
    ["2022", "2031-10-14"],
    ["2019", "2029-01-09"],
    ["2016", "2027-01-12"],
  ),
};
