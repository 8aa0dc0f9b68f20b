import { Problem } from "@/lib/core/common/problem";
import { plural, printable } from "@/lib/core/common/text";
import { kindsOfSide, sideOf } from "@/lib/core/diff/side";
import { formatTime } from "@/lib/core/history/time";
import { historyFile } from "@/lib/history/database/open";
import { HistoryStore } from "@/lib/history/database/store";
import { EXIT } from "../exit-code";
import type { SharedOptions } from "../options";
import { judgeEach, readClusters } from "../read-clusters";
import { print } from "../terminal";

/** Records each cluster as a watch of one instant, for those who keep history from a scheduled job and not a server. */
export async function saveSnapshot(options: SharedOptions): Promise<number> {
  if (options.filename || options.demo) {
    throw new Problem(
      "bad-usage",
      "Only live clusters are recorded in history.",
      "Leave out --save to print a snapshot.",
    );
  }
  const { clusters, criteria } = await readClusters(options);
  const store = await HistoryStore.forWriting(historyFile());
  const lines = await judgeEach(clusters, kindsOfSide(criteria), (assessment) => {
    const { name, capture, rows } = assessment;
    const side = sideOf(assessment, criteria);
    if (!capture || !side) return [];
    const at = Date.parse(side.at);
    store.write(() => {
      // A server that follows the cluster has its nodes already, and its watch must not be broken.
      if (!store.isBeingWatched(name, Date.now())) store.begin(name, capture, at).end(at);
      if (side.addons) store.learn(name, "addons", side.addons.value, at);
      if (side.upgrade) store.learn(name, "upgrade", side.upgrade.value, at);
    });
    return [`Recorded ${printable(name)} at ${formatTime(at)}, with ${plural(rows.length, "node")}.\n`];
  });
  store.close();
  await print(lines.flat().join(""));
  return lines.every(({ length }) => length > 0) ? EXIT.success : EXIT.failure;
}
