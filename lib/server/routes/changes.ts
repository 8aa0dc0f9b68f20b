import * as z from "zod";
import { Problem } from "@/lib/core/common/problem";
import { changesOf, compare } from "@/lib/core/diff/compare";
import type { Comparison } from "@/lib/core/diff/schema";
import { type Side, sideWith } from "@/lib/core/diff/side";
import { atItsStart, exactly, formatTime, type Moment } from "@/lib/core/history/time";
import { publicName } from "@/lib/core/platforms/cluster-name";
import { changesReport, toChangesCsv } from "@/lib/core/report/changes";
import type { ClusterStore } from "@/lib/runtime/cluster-store";
import type { Fleet } from "@/lib/runtime/fleet";
import { changesScreen } from "../screens/changes-screen";
import { bom, clusters, time } from "./parameters";
import { downloadCsv, downloadReports } from "./reply";
import { route } from "./route";
import { selectClusters } from "./scope";

const common = z.strictObject({
  cluster: clusters,
  against: z.string().optional().describe("Another cluster, for the second side"),
  from: time.describe(
    "The first side's time, where a date means its start. By default the start of history or, with against, now",
  ),
  to: time.describe("The second side's time. By default the end of history or, with against, now"),
});

const changesParameters = common.extend({ format: z.enum(["json", "csv", "markdown"]).default("json"), bom });

export const changeRoutes = {
  "GET /api/v1/changes": route(changesParameters, async (fleet, { format, ...asked }) => {
    const comparisons = await comparisonsOf(fleet, asked);
    if (format === "json") return changesOf(comparisons);
    if (format === "markdown") return downloadReports(comparisons.map(changesReport), format, "skewboard-changes");
    return downloadCsv(toChangesCsv(comparisons), "skewboard-changes", asked);
  }),

  "GET /api/ui/changes": route(common, async (fleet, asked) => {
    const [comparison] = await comparisonsOf(fleet, asked);
    return comparison ? changesScreen(comparison) : null;
  }),
};

async function comparisonsOf(fleet: Fleet, asked: z.output<typeof common>): Promise<Comparison[]> {
  const [from, to] = [asked.from && atItsStart(asked.from), asked.to];
  const other = asked.against === undefined ? null : fleet.selectOne(asked.against);
  const comparisons: Comparison[] = [];
  for (const cluster of selectClusters(fleet, asked.cluster)) {
    if (other && other !== cluster) {
      const [before, after] = await Promise.all([sideAt(fleet, cluster, from), sideAt(fleet, other, to)]);
      const comparison = compare(before, after, false);
      const stale = [...(from ? [] : staleNote(cluster)), ...(to ? [] : staleNote(other))];
      comparisons.push({ ...comparison, notes: [...stale, ...comparison.notes] });
    } else {
      comparisons.push(await overTime(fleet, cluster, from, to));
    }
  }
  return comparisons;
}

function staleNote(cluster: ClusterStore): string[] {
  const { name, state, observedAt } = cluster.assessment();
  if (state !== "stale" || !observedAt) return [];
  return [`${publicName(name)} is not answering, so it is compared as it was at ${formatTime(observedAt)}.`];
}

async function overTime(fleet: Fleet, cluster: ClusterStore, from?: Moment, to?: Moment): Promise<Comparison> {
  const past = await fleet.history.loadedPastOf(cluster);
  const start = past.periods()[0]?.since;
  const before = await past.sideAt(from ?? (start === undefined ? undefined : exactly(start)), fleet.criteria());
  // Bring the verdict up to date first. Otherwise the present would have the add-ons and findings of the last read of
  // pods, however old.
  if (!to && past.hasReadOfPods()) await fleet.background.judge([cluster]);
  fleet.history.catchUp(cluster);
  return past.compare(before, await past.sideAt(to, fleet.criteria()));
}

/** The cluster at `moment`, or now. The present needs no history, so it works for an import too. */
async function sideAt(fleet: Fleet, cluster: ClusterStore, moment: Moment | undefined): Promise<Side> {
  if (moment) return (await fleet.history.loadedPastOf(cluster)).sideAt(moment, fleet.criteria());
  await fleet.background.findAddons([cluster]);
  const assessment = cluster.assessment();
  const side = sideWith(assessment, cluster.results.addons, null);
  if (side) return side;
  const { name, error } = assessment;
  throw new Problem("unreadable", `${name} cannot be read. ${error?.message ?? ""}`.trim(), error?.hint, 503);
}
