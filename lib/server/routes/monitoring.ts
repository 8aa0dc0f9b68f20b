import { nextSerial } from "@/lib/runtime/identity";
import { brieflyAwait } from "@/lib/runtime/patience";
import { IGNORED_PARAMETERS } from "./parameters";
import { Reply } from "./reply";
import { route } from "./route";

export const monitoringRoutes = {
  "GET /metrics": route(IGNORED_PARAMETERS, async (fleet) => {
    // Loaded on first use, since most servers are never scraped.
    const { toMetrics } = await import("@/lib/core/report/metrics");
    // A scrape never reads pods. But if they are already in memory, they are judged again against the current nodes.
    const asked = nextSerial();
    const inMemory = fleet.listed.filter((cluster) => cluster.holds(cluster.results.verdictKinds));
    await brieflyAwait(Promise.all(inMemory.map(({ results }) => results.judgeVerdict({ again: false }))));
    const clusters = fleet.listed.map((cluster) => ({
      assessment: cluster.assessment(),
      found: cluster.results.addons,
      verdict: cluster.results.verdict(asked),
    }));
    const text = await toMetrics(clusters, fleet.criteria(), new Date());
    return new Reply(text, { "Content-Type": "text/plain; version=0.0.4; charset=utf-8" });
  }),

  "GET /healthz": route(IGNORED_PARAMETERS, () => new Reply("ok\n", { "Content-Type": "text/plain; charset=utf-8" })),
};
