import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { rawNode } from "@/lib/testing/objects";
import type { TestCluster } from "../support/cluster";
import { AS_OF, test as base } from "../support/fixtures";
import { runSkewboard } from "../support/skewboard";

export const POOLS = ["batch", "web"];

export type Reply = readonly [status: number, body: object];

/** By "METHOD /path", as a pattern for the whole of it. A handler gets the request's JSON, and the pattern's groups. */
export type Routes = Record<string, (body: never, ...groups: string[]) => Reply | Promise<Reply>>;

/** `standIn` serves a provider's API on loopback, and gives its URL. */
export const test = base.extend<{ standIn(routes: Routes): Promise<string> }>({
  standIn: async ({}, use) => {
    const server = http.createServer();
    await use(async (routes) => {
      server.on("request", async (request, response) => {
        const asked = `${request.method} ${request.url?.split("?")[0]}`;
        const [status, body] = await answer(routes, asked, JSON.parse((await text(request)) || "{}") as never);
        response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
      });
      await once(server.listen(0, "127.0.0.1"), "listening");
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    });
    server.closeAllConnections();
    server.close();
  },
});

function answer(routes: Routes, asked: string, body: never): Reply | Promise<Reply> {
  for (const [pattern, handler] of Object.entries(routes)) {
    const match = new RegExp(`^${pattern}$`).exec(asked);
    if (match) return handler(body, ...match.slice(1));
  }
  return [404, { message: `The stand-in has no ${asked}.` }];
}

/** Gives each pool a node, publishes the certificate authority as a controller would, and returns that in base64. */
export async function populate(cluster: TestCluster, poolLabel: string, kubelet: string): Promise<string> {
  await cluster.create(...POOLS.map((pool) => rawNode(`${pool}-1`, { kubelet, labels: { [poolLabel]: pool } })));
  const authority = readFileSync(cluster.caFile);
  await cluster.must("POST", "/api/v1/namespaces/kube-system/configmaps", {
    metadata: { name: "kube-root-ca.crt" },
    data: { "ca.crt": authority.toString() },
  });
  return authority.toString("base64");
}

export function upgradePool(cluster: TestCluster, pool: string, kubeletVersion: string): Promise<void> {
  return cluster.patchNode(`${pool}-1`, { status: { nodeInfo: { kubeletVersion } } });
}

export async function planScript(kubeconfig: string, ...args: string[]): Promise<string> {
  return (await runSkewboard(["check", "--kubeconfig", kubeconfig, "-o", "script", ...AS_OF, ...args])).stdout;
}
