import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test as base } from "@playwright/test";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { type ServerOptions, TestCluster } from "./cluster";
import { clusterTools, needs } from "./needs";
import { SharedCluster } from "./shared-cluster";
import { type RunningSkewboard, type RunOptions, startSkewboard } from "./skewboard";

export { expect } from "@playwright/test";

/** Support dates are judged on a fixed day, so that no test changes with the calendar. */
export const AS_OF = ["--as-of", "2026-01-15"];

interface Fixtures {
  /**
   * An empty 1.34 API server that other tests use before and after. For a test that creates only nodes, pods, budgets
   * and DaemonSets, and neither stops the server nor starts its controllers.
   */
  cluster: TestCluster;
  startCluster(options?: ServerOptions): Promise<TestCluster>;
  serve(args: string[], options?: RunOptions): Promise<RunningSkewboard>;
}

interface SharedFixtures {
  /** The URL of a server on the sample clusters. Tests share it, so they must change nothing that others can see. */
  samples: string;
  sharedCluster: SharedCluster;
}

/** What a test starts through these is stopped when it ends. */
export const test = base.extend<Fixtures, SharedFixtures>({
  samples: [
    async ({}, use) => {
      const server = await startSkewboard(AS_OF);
      await use(server.url);
      await server.stop();
    },
    { scope: "worker" },
  ],
  sharedCluster: [
    async ({}, use) => {
      const shared = new SharedCluster();
      await use(shared);
      await shared.stop();
    },
    { scope: "worker" },
  ],
  cluster: async ({ sharedCluster }, use) => {
    needs(...clusterTools(34));
    await use(await sharedCluster.take());
    sharedCluster.giveBack();
  },
  startCluster: async ({}, use) => {
    const started: TestCluster[] = [];
    await use(async (options) => {
      needs(...clusterTools(options?.minor ?? 34));
      const cluster = await TestCluster.start(options);
      started.push(cluster);
      return cluster;
    });
    await Promise.all(started.map((cluster) => cluster.stop()));
  },
  serve: async ({}, use) => {
    const started: RunningSkewboard[] = [];
    await use(async (args, options) => {
      const server = await startSkewboard([...AS_OF, ...args], options);
      started.push(server);
      return server;
    });
    await Promise.all(started.map((server) => server.stop()));
  },
});

/** For a 1.34 API server: one node too old, one too new, and a kube-proxy that its node misreports. */
export function mixedFleet() {
  const node = (name: string, kubelet: string, more = {}) =>
    rawNode(name, {
      kubelet,
      pool: name.split("-")[0],
      labels: {
        "topology.kubernetes.io/zone": `zone-${name.at(-1)}`,
        "node.kubernetes.io/instance-type": "m7i.large",
        team: name.split("-")[0],
      },
      ...more,
    });
  const nodes = [
    node("web-1", "v1.34.3"),
    node("web-2", "v1.34.3", { cordoned: true, taints: [{ key: "dedicated", value: "web", effect: "NoSchedule" }] }),
    node("web-3", "v1.34.3", { kernel: "6.8.0-60-generic" }),
    node("batch-1", "v1.32.9", { kubeProxyField: "v1.32.9", role: "batch", arch: "arm64" }),
    node("legacy-1", "v1.30.14", { kubeProxyField: "v1.30.14", os: "Debian GNU/Linux 12 (bookworm)" }),
    node("canary-1", "v1.35.0"),
  ];
  return [...nodes, ...nodes.map(({ metadata }) => rawComponentPod("kube-proxy", metadata?.name ?? "", "v1.33.4"))];
}

/** One kubeconfig with the contexts of several. The first is current. */
export function mergeKubeconfigs(...files: string[]): string {
  const configs = files.map((file) => JSON.parse(readFileSync(file, "utf8")));
  const merged = Object.fromEntries(
    ["contexts", "clusters", "users"].map((key) => [key, configs.flatMap((config) => config[key])]),
  );
  const file = path.join(path.dirname(files[0] ?? ""), "merged.json");
  writeFileSync(file, JSON.stringify({ ...configs[0], ...merged }));
  return file;
}

/** The arguments of `serve` for a test that needs these objects, and no API server. */
export function fromFile(items: readonly object[]): [args: string[], options: RunOptions] {
  return [["-f", "-", "--control-plane", "1.34"], { input: JSON.stringify({ kind: "List", items }) }];
}
