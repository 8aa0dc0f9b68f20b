import { type ClusterEpisodes, exposureReportOf } from "@/lib/core/history/exposure/exposures";
import type { AdvisoryList, Exposure, ExposureReport } from "@/lib/core/history/exposure/schema";
import { type ExposurePoint, exposureSeries } from "@/lib/core/history/exposure/series";
import type { AdvisoryTerms } from "@/lib/core/history/exposure/terms";
import { endedWords } from "@/lib/core/history/exposure/wording";
import { ADVISORIES } from "@/lib/core/reference/advisories/table";

const PAGE_SIZE = 100;

export const SHOWN = ["all", "open", "missed", "ended"] as const;
export type Shown = (typeof SHOWN)[number];

const FILTERS: Record<Shown, (exposure: Exposure) => boolean> = {
  all: () => true,
  open: ({ until }) => until === null,
  missed: ({ met }) => met === false,
  ended: ({ until }) => until !== null,
};

interface ListScreen extends AdvisoryList {
  /** The ids of the bundled advisories that are not listed, to which nodes may have been exposed before. */
  others: string[];
}

/** `exposures` holds one page of those that `show` selects. */
export interface ExposureScreen extends Omit<ExposureReport, "notCompared" | "coverage"> {
  ended: string | null;
  counts: Record<Shown, number>;
  show: Shown;
  offset: number;
  pageSize: number;
  series: ExposurePoint[];
  due: number | null;
}

export type AdvisoriesScreen = ListScreen | ExposureScreen;

export function listScreen(list: AdvisoryList): ListScreen {
  const others = new Set(ADVISORIES.map(({ id }) => id));
  for (const { id } of list.advisories) others.delete(id);
  return { ...list, others: [...others].sort().reverse() };
}

export function exposureScreen(
  terms: AdvisoryTerms,
  found: readonly ClusterEpisodes[],
  page: { show: Shown; offset: number },
  now: number,
): ExposureScreen {
  const report = exposureReportOf(terms, found, now);
  const { notCompared: _nodes, coverage: _coverage, exposures, ...rest } = report;
  const countOf = (show: Shown): number => exposures.filter(FILTERS[show]).length;
  const shown = exposures.filter(FILTERS[page.show]);
  // Fixing nodes shortens the list, so the page that was asked for may no longer exist.
  const offset = page.offset < shown.length ? page.offset : 0;
  return {
    ...rest,
    exposures: shown.slice(offset, offset + PAGE_SIZE),
    ended: endedWords(report),
    counts: { all: exposures.length, open: countOf("open"), missed: countOf("missed"), ended: countOf("ended") },
    show: page.show,
    offset,
    pageSize: PAGE_SIZE,
    series: exposureSeries(terms, found),
    due: terms.due,
  };
}
