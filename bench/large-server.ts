// A real API server needs gigabytes for 150,000 pods, so this stand-in serves them in pages.
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import http, { type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import os from "node:os";
import path from "node:path";

const PAGE_SIZE = 500;

export interface LargeServer {
  readonly kubeconfig: string;
  /** Tells those who watch the nodes, now or next, that this one has changed. Later lists do not show it. */
  modifyNode(json: string): void;
}

/** Serves `lists`, which are as `largeCluster` gives them, for as long as `work` runs. */
export async function withLargeServer<Result>(
  lists: Record<string, string[]>,
  work: (server: LargeServer) => Promise<Result>,
): Promise<Result> {
  let nodeWatch: ServerResponse | undefined;
  const unsent: string[] = [];
  const server = http.createServer({ keepAliveTimeout: 90_000 }, (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://127.0.0.1");
    if (pathname === "/version") return response.end(JSON.stringify({ gitVersion: "v1.34.3" }));
    if (pathname === "/apis") return response.end('{"groups":[]}');
    if (pathname === "/metrics") return response.end("apiserver_request_total 1\n");
    const resource = pathname.replace(/^\/(api|apis\/[^/]+)\/v1\//, "");
    if (searchParams.has("watch") && searchParams.has("fieldSelector")) {
      return response.end(`{"type":"ADDED","object":${lists.nodes?.[0]}}\n`);
    }
    if (searchParams.has("watch")) {
      if (resource === "nodes") nodeWatch = response;
      response.flushHeaders();
      return setTimeout(() => response.end(), 1000 * Number(searchParams.get("timeoutSeconds"))).unref();
    }
    const all = lists[resource] ?? [];
    const start = Number(searchParams.get("continue"));
    const end = start + PAGE_SIZE;
    const metadata = JSON.stringify({ resourceVersion: "1", continue: end < all.length ? String(end) : undefined });
    return response.end(`{"metadata":${metadata},"items":[${all.slice(start, end)}]}`);
  });
  const modifyNode = (json: string): void => {
    unsent.push(`{"type":"MODIFIED","object":${json}}\n`);
    if (nodeWatch && !nodeWatch.writableEnded) nodeWatch.write(unsent.splice(0).join(""));
  };

  await once(server.listen(0, "127.0.0.1"), "listening");
  const dir = mkdtempSync(path.join(os.tmpdir(), "skewboard-bench-"));
  try {
    const name = "large";
    const config = {
      "current-context": name,
      contexts: [{ name, context: { cluster: name, user: name } }],
      clusters: [{ name, cluster: { server: `http://127.0.0.1:${(server.address() as AddressInfo).port}` } }],
      users: [{ name, user: {} }],
    };
    const kubeconfig = path.join(dir, "config");
    writeFileSync(kubeconfig, JSON.stringify(config));
    return await work({ kubeconfig, modifyNode });
  } finally {
    server.close().closeAllConnections();
    rmSync(dir, { recursive: true });
  }
}
