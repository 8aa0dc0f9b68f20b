import { nextSerial } from "@/lib/runtime/identity";
import { brieflyAwait } from "@/lib/runtime/patience";
import { Reply, type Route } from "./route";

export const metricsRoute: Route<Reply> = {
  docs: { summary: "Prometheus metrics", text: "text/plain" },
  async answer({ fleet }) {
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
  },
};

export const healthRoute: Route<Reply> = {
  docs: { summary: "Liveness, whatever the clusters do", text: "text/plain", open: true },
  answer: () => new Reply("ok\n", { "Content-Type": "text/plain; charset=utf-8" }),
};
