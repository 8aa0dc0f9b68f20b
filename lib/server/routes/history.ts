import * as z from "zod";
import type { TimelineEntry } from "@/lib/core/history/timeline";
import { TALLIED_KEYS } from "@/lib/history/database/tallies";
import { type HistoryScreen, historyScreen } from "../screens/history-screen";
import { readParameters, time } from "./parameters";
import type { Route } from "./route";

const MOST_ENTRIES = 100;

const historyParameters = z.strictObject({
  cluster: z.string(),
  from: time,
  to: time,
  by: z.enum(TALLIED_KEYS).default("kubelet"),
});

export const historyScreenRoute: Route<HistoryScreen> = {
  answer({ fleet, parameters }) {
    const { cluster, ...asked } = readParameters(historyParameters, parameters);
    const tracked = fleet.selectOne(cluster);
    const past = fleet.history.pastOf(tracked);
    // Add-ons and verdicts reach history only when the pods are read.
    if (!asked.to) void fleet.background.judgeWhileOnScreen([tracked]);
    return historyScreen(past, asked, Date.now());
  },
};

const timelineParameters = z.strictObject({ cluster: z.string(), name: z.string() });

/** Null where there is no history to show. */
export const nodeTimelineRoute: Route<{ entries: TimelineEntry[]; more: number } | null> = {
  answer({ fleet, parameters }) {
    const { cluster, name } = readParameters(timelineParameters, parameters);
    const tracked = fleet.selectOne(cluster);
    if (fleet.history.lackOf(tracked)) return null;
    const entries = fleet.history.pastOf(tracked).timelineOf(name);
    return { entries: entries.slice(0, MOST_ENTRIES), more: Math.max(0, entries.length - MOST_ENTRIES) };
  },
};
