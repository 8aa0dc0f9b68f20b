import { type QueryClient, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { isProblem } from "@/lib/core/common/problem";
import { FLEET_REST_MS } from "@/lib/server/routes/event-timing";
import type { Screen } from "@/lib/server/routes/table";
import { refresher } from "./refresher";
import { followServer } from "./shared-events";

/**
 * The screens that server events refresh, each with its shortest pause between two reads. Costly screens pause longer.
 */
const REST_MS: Partial<Record<Screen, number>> = {
  fleet: FLEET_REST_MS,
  inventory: 0,
  facet: 500,
  node: 0,
  timeline: 500,
  rollout: 0,
  readiness: 2000,
  advisories: 5000,
};

/** "behind" means that the server answers again, but the page has not yet read what it missed. */
export type Connection = "live" | "behind" | "lost";

/** Keeps every screen current from the server's events, and says whether it is. */
export function useLiveUpdates(): Connection {
  const client = useQueryClient();
  const [connection, setConnection] = useState<Connection>("live");
  useEffect(() => keepCurrent(client, setConnection), [client]);
  return connection;
}

/**
 * The state of the connection, judging by the screen's last requests. A refused request, such as a bad filter, is
 * ignored.
 */
function connectionOfReads(client: QueryClient): Connection {
  const reads = client.getQueryCache().findAll({ type: "active" });
  const codes = reads.flatMap(({ state: { error } }) => (isProblem(error) ? error.code : []));
  if (codes.includes("server-lost") || codes.includes("bad-answer")) return "lost";
  return codes.includes("internal") ? "behind" : "live";
}

function keepCurrent(client: QueryClient, report: (connection: Connection) => void): () => void {
  const refreshers = new Map(
    Object.entries(REST_MS).map(([screen, rest]) => [screen, refresher(client, screen, rest)]),
  );
  const refreshFleet = (): void => void refreshers.get("fleet")?.(null);
  const refreshAll = (cluster: string | null): void => {
    for (const refresh of refreshers.values()) void refresh(cluster);
  };

  let connection: Connection = "live";
  let catchingUp: Promise<void> | null = null;
  const become = (next: Connection): void => {
    connection = next;
    catchingUp = null;
    report(next);
  };
  const catchUp = (): void => {
    // Requests are cancelled first, because one that was under way during the outage may never end.
    const attempt: Promise<void> = client
      .cancelQueries()
      .then(() => client.invalidateQueries())
      .then(() => {
        if (catchingUp === attempt) become(connectionOfReads(client));
      });
    catchingUp = attempt;
  };

  const stopWatchingReads = client.getQueryCache().subscribe((event) => {
    if (event.type !== "updated" || event.action.type !== "error" || connection !== "live") return;
    become(connectionOfReads(client));
  });
  const stopFollowing = followServer((event) => {
    switch (event.type) {
      case "changed":
        return refreshAll(event.cluster);
      case "opened":
        if (connection === "live") return refreshAll(null);
        become("behind");
        return catchUp();
      case "heartbeat":
        return connection === "live" || catchingUp ? refreshFleet() : catchUp();
      case "dozed":
        return become("behind");
      case "lost":
        become("lost");
        // A failed event stream gives no reason. An ordinary request shows whether the session ended or the server is
        // unreachable.
        return refreshFleet();
    }
  });
  return () => {
    stopWatchingReads();
    stopFollowing();
  };
}
