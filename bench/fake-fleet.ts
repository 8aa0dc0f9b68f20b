// Hundreds of clusters behind one loopback server, which no machine could run as real ones.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import os from "node:os";
import path from "node:path";
import { ensureTool } from "@/e2e/support/tools";
import { rawNode } from "@/lib/testing/objects";

export interface FakeFleet {
  readonly dir: string;
  /** A kubeconfig of this many contexts, whose users have embedded certificates unless `user` is given. */
  kubeconfig(contexts: number, user?: object): string;
  /** Gives the cluster's first node a kernel that no node has had, tells its watches, and returns that kernel. */
  changeNode(cluster: number): string;
  stop(): void;
}

const versionOf = (cluster: number): string => `v1.${32 + (cluster % 5)}.3-eks-113cf36`;

function listOf(items: readonly object[]): string {
  return JSON.stringify({ kind: "List", metadata: { resourceVersion: "1" }, items });
}

/** The clusters for which `isDead` holds answer 503. */
export async function startFakeFleet(nodesEach: number, isDead: (cluster: number) => boolean): Promise<FakeFleet> {
  const dir = mkdtempSync(path.join(os.tmpdir(), "skewboard-fleet-"));
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=fleet -addext subjectAltName=IP:127.0.0.1";
  execFileSync(ensureTool("openssl"), [...request.split(" "), "-keyout", "key", "-out", "cert"], {
    cwd: dir,
    stdio: "ignore",
  });
  const [key, cert] = [readFileSync(path.join(dir, "key")), readFileSync(path.join(dir, "cert"))];

  const kernels = new Map<number, string>();
  const nodeWatches = new Map<ServerResponse, number>();
  const nodeOf = (cluster: number, index: number): ReturnType<typeof rawNode> =>
    rawNode(`node-${cluster}-${index}`, {
      kubelet: versionOf(cluster),
      kernel: index === 0 ? kernels.get(cluster) : undefined,
      labels: { "eks.amazonaws.com/nodegroup": `pool-${index % 5}` },
    });
  const nodesOf = (cluster: number): object[] =>
    Array.from({ length: nodesEach }, (_, index) => nodeOf(cluster, index));
  const answer = ({ pathname, searchParams }: URL, response: ServerResponse): unknown => {
    const cluster = Number(pathname.split("/")[1]);
    if (isDead(cluster)) return response.writeHead(503).end();
    if (searchParams.has("watch") && searchParams.has("fieldSelector")) {
      return response.end(`${JSON.stringify({ type: "ADDED", object: nodeOf(cluster, 0) })}\n`);
    }
    if (searchParams.has("watch")) {
      response.flushHeaders();
      if (pathname.endsWith("/nodes")) nodeWatches.set(response, cluster);
      response.on("close", () => nodeWatches.delete(response));
      return setTimeout(() => response.end(), 1000 * Number(searchParams.get("timeoutSeconds"))).unref();
    }
    if (pathname.endsWith("/version")) return response.end(JSON.stringify({ gitVersion: versionOf(cluster) }));
    if (pathname.endsWith("/apis")) return response.end('{"groups":[]}');
    if (pathname.endsWith("/metrics")) return response.end("apiserver_request_total 1\n");
    return response.end(listOf(pathname.endsWith("/nodes") ? nodesOf(cluster) : []));
  };
  const server = https.createServer({ key, cert, keepAliveTimeout: 90_000 }, ({ url = "" }, response) =>
    answer(new URL(url, "https://127.0.0.1"), response),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;

  let files = 0;
  let changes = 0;
  return {
    dir,
    kubeconfig(count, user) {
      const [certData, keyData] = [cert.toString("base64"), key.toString("base64")];
      const each = (entry: (name: string, index: number) => object): object[] =>
        Array.from({ length: count }, (_, index) => ({ name: `eks-${index}`, ...entry(`eks-${index}`, index) }));
      const config = {
        contexts: each((name) => ({ context: { cluster: name, user: name } })),
        clusters: each((_, index) => ({
          cluster: { server: `https://127.0.0.1:${port}/${index}`, "certificate-authority-data": certData },
        })),
        users: each(() => ({ user: user ?? { "client-certificate-data": certData, "client-key-data": keyData } })),
      };
      const file = path.join(dir, `config-${files++}`);
      writeFileSync(file, JSON.stringify(config));
      return file;
    },
    changeNode(cluster) {
      const kernel = `6.13.${++changes}-generic`;
      kernels.set(cluster, kernel);
      const node = nodeOf(cluster, 0);
      const object = { ...node, metadata: { ...node.metadata, resourceVersion: String(1 + changes) } };
      for (const [watch, watched] of nodeWatches) {
        if (watched === cluster && !watch.writableEnded)
          watch.write(`${JSON.stringify({ type: "MODIFIED", object })}\n`);
      }
      return kernel;
    },
    stop() {
      server.close().closeAllConnections();
      rmSync(dir, { recursive: true });
    },
  };
}
