import * as z from "zod";
import { TALLIED_KEYS } from "@/lib/history/database/tallies";
import { historyScreen } from "../screens/history-screen";
import { NO_PARAMETERS, time } from "./parameters";
import { route } from "./route";

const historyParameters = z.strictObject({
  cluster: z.string(),
  from: time,
  to: time,
  by: z.enum(TALLIED_KEYS).default("kubelet"),
});

const timelineParameters = z.strictObject({ cluster: z.string(), name: z.string() });

const recordedClusters = route(NO_PARAMETERS, (fleet) => ({ clusters: fleet.history.list() }));

export const historyRoutes = {
  "GET /api/v1/history": recordedClusters,
  "GET /api/ui/recorded-clusters": recordedClusters,

  "GET /api/ui/history": route(historyParameters, async (fleet, { cluster, ...asked }) => {
    const store = fleet.selectOne(cluster);
    const past = await fleet.history.loadedPastOf(store);
    // Add-ons and verdicts reach history only when the pods are read.
    if (!asked.to) void fleet.background.judgeWhileOnScreen([store]);
    return historyScreen(past, asked, Date.now());
  }),

  // Answers null for a cluster that has no history.
  "GET /api/ui/timeline": route(timelineParameters, async (fleet, { cluster, name }) => {
    const store = fleet.selectOne(cluster);
    return fleet.history.lackOf(store) ? null : (await fleet.history.loadedPastOf(store)).timelineOf(name);
  }),
};
