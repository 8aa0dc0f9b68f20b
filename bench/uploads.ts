// The uploads that cost the most memory for their size, sent to one server that keeps all that it can of them.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import { text as textOf } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { startSkewboard } from "@/e2e/support/skewboard";
import { rawNode } from "@/lib/testing/objects";
import { largeCluster } from "./large-cluster";
import { get, insist, memoryOf } from "./measure";
import { node, times } from "./objects";
import { ms, type Report } from "./report";

const MIB = 1024 * 1024;
/** `resources.limits.memory` in the chart's values. */
const CHART_LIMIT_MIB = 1024;
/** The heap to which Node holds itself in a container with that limit. */
const IN_CONTAINER = { NODE_OPTIONS: "--max-old-space-size=512" };

const filling = (piece: string, mib: number): string => piece.repeat(Math.floor((mib * MIB) / piece.length));
const nodeWith = (field: string): string => `{${field},${JSON.stringify(rawNode("a")).slice(1)}`;
const listOf = (kind: string, items: readonly string[]): string =>
  `{"kind":"${kind}","apiVersion":"v1","items":[${items}]}`;
const labelled = (nodes: number, labels: (node: number) => [string, string][]): string =>
  listOf(
    "List",
    times(nodes, (index) => JSON.stringify(rawNode(`n${index}`, { labels: Object.fromEntries(labels(index)) }))),
  );
const rows = (count: number): string => times(count, (index) => `n${index} Ready <none> 1d v1.33.5\n`).join("");
const bombInYaml = (): string => `apiVersion: v1\nkind: Node\nx: [${filling("{},", 30)}{}]\nmetadata:\n  name: a\n`;

type Upload = readonly [what: string, status: number, text: () => string, gzipLevel?: number];

const UPLOADS: readonly Upload[] = [
  ["a node that holds 30 MiB of {}", 413, () => nodeWith(`"x":[${filling("{},", 30)}{}]`)],
  ["a node that holds 30 MiB of text", 201, () => nodeWith(`"x":"€${filling("x", 30)}"`)],
  ["a table of 100,000 nodes", 201, () => rows(100_000)],
  ["another", 201, () => rows(100_000)],
  ["30 MiB of {} in YAML", 413, bombInYaml],
  [
    "a million items that wait for their kind",
    413,
    () => `{"items":[${filling(`{"x":"${"x".repeat(250)}"},`, 250)}{}]}`,
  ],
  ["a line of 250 MiB, in characters of two bytes", 413, () => `€${filling("x", 250)}`],
  [
    "250 MiB of nodes on one line, in a gzip that is not packed",
    201,
    () => listOf("NodeList", times(20_000, bareNode)),
    0,
  ],
  ["labels of 250 MiB", 413, () => labelled(250, () => [["a", filling("x", 1)]])],
  ["labels of 125 MiB", 201, () => labelled(125, () => [["a", filling("x", 1)]])],
  ["400,000 labels, no two alike", 201, () => labelled(4000, (n) => times(100, (label) => [`k${n}-${label}`, "v"]))],
  ["100,000 clusters", 413, () => csvOfClusters(100_000)],
  ["2,400 clusters", 201, () => csvOfClusters(2400)],
  ["2,000 nodes with 60,000 pods", 201, () => nodesAndPods(2000)],
];

export async function uploads(report: Report): Promise<void> {
  const { url, pid, stop, output } = await startSkewboard(["--demo"], { env: IN_CONTAINER });
  const post = (body: Buffer): Promise<Answer> => postTo(`${url}/api/v1/imports?controlPlane=1.34`, body);
  const smallBomb = gzipSync(bombInYaml());
  let peak = 0;
  let worst = { what: "", mib: 0 };
  const meter = setInterval(() => {
    peak = Math.max(peak, memoryWithChildren(pid));
  }, 10);
  try {
    for (const [what, status, text, level = 1] of UPLOADS) {
      const body = gzipSync(text(), { level });
      const start = performance.now();
      peak = 0;
      // The second keeps the other lane as full as it can be.
      const [response, beside] = await Promise.all([post(body), post(smallBomb)]);
      const answer = JSON.parse(response.text);
      insist(response.status === status, `${what} is answered with ${status}, not ${response.text}`);
      insist(beside.status === 413, "the upload beside it is refused");
      if (status === 201) {
        await get(`${url}/api/ui/inventory?cluster=${answer.cluster}`);
        await get(`${url}/api/v1/readiness?cluster=${answer.clusters[0]}`);
      }
      console.error(`${what}: ${Math.round(peak)} MiB, in ${ms(performance.now() - start)}`);
      if (peak > worst.mib) worst = { what, mib: peak };
    }
    const work = `${UPLOADS.length} costly uploads, two at a time: peak memory of the server and its readers`;
    report.add(work, Math.max(worst.mib, memoryOf(pid, "peak")), CHART_LIMIT_MIB, "MiB", worst.what);
  } finally {
    clearInterval(meter);
    await stop();
    if (output.stderr) console.error(output.stderr);
  }
}

interface Answer {
  readonly status?: number;
  readonly text: string;
}

/** On a new connection, since the server closes an idle one while the next body is being made. */
async function postTo(url: string, body: Buffer): Promise<Answer> {
  const request = http.request(url, { method: "POST", agent: new http.Agent({ keepAlive: true }) });
  const [response] = await once(request.end(body), "response");
  return { status: response.statusCode, text: await textOf(response) };
}

/** As the API server lists it. */
function bareNode(index: number): string {
  return JSON.stringify({ ...node(index), kind: undefined, apiVersion: undefined });
}

function csvOfClusters(count: number): string {
  return `cluster,name,kubelet_version\n${times(count, (index) => `c${index},n,v1.33.5\n`).join("")}`;
}

function nodesAndPods(count: number): string {
  const { nodes = [], pods = [] } = largeCluster(count);
  return `${listOf("NodeList", nodes)}\n${listOf("PodList", pods)}`;
}

/** Each child counts with its peak so far, so that a short one is not missed. Linux only. */
function memoryWithChildren(pid: number): number {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
  const peakOf = (child: string): number => {
    try {
      return memoryOf(Number(child), "peak") || 0;
    } catch {
      // It has just ended.
      return 0;
    }
  };
  return children.reduce((sum, child) => sum + peakOf(child), memoryOf(pid, "now"));
}
