// Clusters in which a rule could compare everything with everything. Ten times the size may cost 12 times the CPU.
import type { Readiness } from "@/lib/core/assess/schema";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { withLargeServer } from "./large-server";
import { command, insist, median, repeated } from "./measure";
import { times } from "./objects";
import { ms, type Report } from "./report";

const PODS_PER_NODE = 10;
const onHost = (index: number, nodes: number): string => `node-${index % nodes}`;

/** By path, the objects as JSON. */
type Lists = Record<string, string[]>;
type Size = (whole: number) => number;

const SHAPES: Record<string, (size: Size) => Lists> = {
  "5,000 pools of one node, upgraded in place": (size) =>
    onePerPool(size(5000), (pool) => ({ [`node-role.kubernetes.io/${pool}`]: "" })),
  "5,000 node groups of one node": (size) =>
    onePerPool(size(5000), (pool) => ({ "eks.amazonaws.com/nodegroup": pool })),
  "3,000 `Exists` budgets in one namespace": (size) =>
    withBudgets(size(3000), size(3000), (app) => [{ key: `app-${app}`, operator: "Exists" }]),
  "3,000 that all match every pod": (size) =>
    withBudgets(size(3000), size(3000), () => [{ key: "app", operator: "Exists" }]),
  "A budget whose selector has 8,000 terms": (size) =>
    withBudgets(size(3000), 1, () => times(size(8000), (term) => ({ key: `other-${term}`, operator: "DoesNotExist" }))),
};

export async function oddShapes(report: Report): Promise<void> {
  for (const [title, shape] of Object.entries(SHAPES)) {
    const cpuOf = (size: Size): Promise<number> =>
      withLargeServer(shape(size), async ({ kubeconfig }) => {
        const runs = await repeated(3, () => command(["check", "-o", "json", "--kubeconfig", kubeconfig]));
        for (const { stdout } of runs) {
          const { findings }: Readiness = JSON.parse(stdout).results[0];
          const blocked = findings.filter(({ rule }) => rule === "drain-blocked");
          insist(blocked.length === 1, "the one cause that blocks a drain is found");
        }
        return median(runs.map(({ cpuMs }) => cpuMs));
      });
    const [whole, tenth] = [await cpuOf((count) => count), await cpuOf((count) => count / 10)];
    report.add(`${title}: CPU of \`check\`, against a tenth of that size`, whole / tenth, 12, "×", ms(whole));
  }
}

function onePerPool(count: number, labelsOf: (pool: string) => Record<string, string>): Lists {
  return cluster(count, (index) => labelsOf(`pool-${index}`), count, [
    budget(0, [{ key: "app-0", operator: "Exists" }]),
  ]);
}

function withBudgets(apps: number, count: number, termsOf: (app: number) => object[]): Lists {
  const budgets = times(count, (app) => budget(app, termsOf(app)));
  return cluster(apps / 3, (index) => ({ [`node-role.kubernetes.io/pool-${index % 5}`]: "" }), apps, budgets);
}

/** Only the first is too tight. */
function budget(app: number, matchExpressions: object[]): object {
  const spec = { maxUnavailable: app === 0 ? 0 : 1, selector: { matchExpressions } };
  return rawBudget(`app-${app}`, { spec, counts: [PODS_PER_NODE, PODS_PER_NODE - Math.min(app, 1), PODS_PER_NODE] });
}

function cluster(
  count: number,
  labelsOf: (node: number) => Record<string, string>,
  apps: number,
  budgets: object[],
): Lists {
  const nodes = times(count, (index) => {
    const node = rawNode(onHost(index, count), { kubelet: "v1.34.3", labels: labelsOf(index) });
    return { ...node, status: { ...node.status, allocatable: { cpu: "16", memory: "64Gi", pods: "110" } } };
  });
  const proxies = times(count, (index) => rawComponentPod("kube-proxy", onHost(index, count), "v1.34.3"));
  const pods = times(apps * PODS_PER_NODE, (index) => {
    const app = `app-${Math.floor(index / PODS_PER_NODE)}`;
    return rawPod(`${app}-${index}`, {
      node: onHost(index, count),
      labels: { app, [app]: "" },
      owner: `ReplicaSet/${app}`,
    });
  });
  const lists = {
    nodes,
    "namespaces/kube-system/pods": proxies,
    pods: [...proxies, ...pods],
    poddisruptionbudgets: budgets,
  };
  const asJson = (object: object): string => JSON.stringify({ metadata: {}, ...object });
  return Object.fromEntries(Object.entries(lists).map(([path, objects]) => [path, objects.map(asJson)]));
}
