import { DAY_MS } from "@/lib/core/common/durations";
import { formatPeriod } from "@/lib/core/history/coverage";
import { deleteBefore, deleteUnusedTemplates, thinTallies } from "./database/prune";
import type { HistoryStore } from "./database/store";

interface FollowedCluster {
  readonly id: number;
  readonly name: string;
  readonly now: number;
}

/** The daily upkeep of some clusters' history. With `days`, it deletes what is older, and says what that was. */
export function tidy(store: HistoryStore, clusters: readonly FollowedCluster[], days: number | undefined): string[] {
  return store.write((database) => {
    const notices = clusters.flatMap(({ id, name, now }) => {
      thinTallies(database, id, now);
      if (days === undefined) return [];
      // Whole days go at a time, so a restart finds nothing more to delete.
      const until = now - (now % DAY_MS) - days * DAY_MS;
      const since = deleteBefore(database, id, until);
      if (since === null) return [];
      return `The history of ${name} from ${formatPeriod({ since, until })} was deleted, as --history-days ${days} asks.`;
    });
    if (notices.length > 0) deleteUnusedTemplates(database);
    return notices;
  });
}
