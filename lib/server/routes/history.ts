import * as z from "zod";
import { type HistoryRecord, historySchema } from "@/lib/core/history/schema";
import type { Timeline } from "@/lib/core/history/timeline";
import { TALLIED_KEYS } from "@/lib/history/database/tallies";
import { type HistoryScreen, historyScreen } from "../screens/history-screen";
import { readParameters, time } from "./parameters";
import type { Route } from "./route";

export const historyRoute: Route<{ clusters: HistoryRecord[] }> = {
  docs: { summary: "The clusters that history holds, retired ones among them", json: ["History", historySchema] },
  answer({ fleet, parameters }) {
    readParameters(z.strictObject({}), parameters);
    return { clusters: fleet.history.list() };
  },
};

const historyParameters = z.strictObject({
  cluster: z.string(),
  from: time,
  to: time,
  by: z.enum(TALLIED_KEYS).default("kubelet"),
});

export const historyScreenRoute: Route<HistoryScreen> = {
  async answer({ fleet, parameters }) {
    const { cluster, ...asked } = readParameters(historyParameters, parameters);
    const tracked = fleet.selectOne(cluster);
    const past = await fleet.history.loadedPastOf(tracked);
    // Add-ons and verdicts reach history only when the pods are read.
    if (!asked.to) void fleet.background.judgeWhileOnScreen([tracked]);
    return historyScreen(past, asked, Date.now());
  },
};

const timelineParameters = z.strictObject({ cluster: z.string(), name: z.string() });

/** Null where there is no history to show. */
export const nodeTimelineRoute: Route<Timeline | null> = {
  async answer({ fleet, parameters }) {
    const { cluster, name } = readParameters(timelineParameters, parameters);
    const tracked = fleet.selectOne(cluster);
    if (fleet.history.lackOf(tracked)) return null;
    return (await fleet.history.loadedPastOf(tracked)).timelineOf(name);
  },
};
