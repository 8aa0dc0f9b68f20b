// The connection to a followed cluster, and the two ways of testing that it still works.
import { NODES } from "@/lib/core/evidence/kinds/nodes";
import { SERVER } from "@/lib/core/evidence/kinds/server";
import { complete } from "@/lib/core/model/evidence";
import { collectionOf, readKind, whyMissing } from "../evidence";
import type { Client } from "../http/client";
import { hasCode } from "../http/problems";
import { type WatchEvent, watch } from "../http/watch";
import type { LiveCluster } from "./live-cluster";
import type { Timing } from "./timing";

export interface Link {
  readonly client: Client;
  readonly cluster: LiveCluster;
  readonly timing: Timing;
  readonly signal: AbortSignal;
}

/** Reads the server's version, which both catches an upgrade and proves the link alive. */
export async function checkServer({ client, cluster, timing, signal }: Link): Promise<void> {
  const reading = readKind(client, SERVER, { signal, timeoutMs: timing.probeTimeoutMs });
  const server = await reading.then(complete, (error: unknown) => {
    // A server that refuses /version has still answered, so the connection works.
    if (hasCode(error, "forbidden", "not-served")) return whyMissing(error, SERVER);
    throw error;
  });
  signal.throwIfAborted();
  cluster.set("server", server);
  cluster.confirm("server");
}

/**
 * Tells a quiet cluster from a proxy that swallows watch events, since in both cases a watch stays empty and ends on
 * time. A watch from resourceVersion 0 starts with an event for each object, so watching one node must give an event.
 */
export async function deliversEvents({ client, cluster, timing, signal }: Link): Promise<boolean> {
  const quietMs = Date.now() - cluster.lastEventAt;
  if (quietMs >= 0 && quietMs < timing.eventVouchesMs) return true;
  const [node] = cluster.nodes.items;
  if (!node) return false;
  return new Promise((resolve) => {
    const failed = (): void => resolve(false);
    const onEvent = ({ type }: WatchEvent): void => {
      if (type === "BOOKMARK") return;
      cluster.lastEventAt = Date.now();
      resolve(true);
    };
    const options = { name: node.name, resourceVersion: "0", seconds: 1, graceMs: timing.watchGraceMs };
    // The watch is left to end by itself, which keeps its connection open for the next request.
    watch(client, collectionOf(NODES), { ...options, signal, onEvent }).then(failed, failed);
  });
}
