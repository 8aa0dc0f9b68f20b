// What 20 people who watch a large cluster's readiness during an upgrade cost someone who does not.
import { setTimeout as sleep } from "node:timers/promises";
import type { RawNode } from "@/lib/core/evidence/wire";
import { STRATEGIES } from "@/lib/core/model/move";
import type { ReadinessScreen } from "@/lib/server/screens/readiness-screen";
import { timesOfRequests } from "./bystander";
import { largeCluster } from "./large-cluster";
import { type LargeServer, withLargeServer } from "./large-server";
import { get, insist, median, memoryOf } from "./measure";
import { NODES, times } from "./objects";
import { ms, type Report } from "./report";
import { withServer } from "./rig";

const VIEWERS = 20;
const CHANGES_PER_SECOND = 50;
/** The readiness page's pause between two reads, while its cluster keeps changing. */
const REST_MS = 2000;
const QUESTIONS = ["1.35", "1.36"].flatMap((target) => STRATEGIES.map((each) => `target=${target}&strategy=${each}`));

export function crowd(report: Report, minutes: number): Promise<void> {
  const lists = largeCluster(NODES);
  return withLargeServer(lists, (fake) =>
    withServer(["--kubeconfig", fake.kubeconfig], NODES, async ({ url, pid, output }) => {
      let waits: number[] = [];
      const views = [`${url}/api/ui/inventory?groupBy=zone&expand=all&limit=110`, `${url}/api/ui/fleet`];
      const others = await timesOfRequests(views, async () => {
        const stop = AbortSignal.timeout(minutes * 60_000);
        const viewers = Promise.all(times(VIEWERS, (index) => readinessViewer(url, index, stop)));
        waits = (await Promise.all([viewers, churn(fake, lists.nodes ?? [], stop)]))[0].flat();
      });
      insist(!/^error:/m.test(output.stderr), "the cluster never goes stale");
      report.add(
        `Another viewer's slowest request, beside ${VIEWERS} of readiness with 150,000 pods under churn`,
        Math.max(...others),
        300,
        "ms",
        `median ${ms(median(others))}; readiness median ${ms(median(waits))}; peak ${Math.round(memoryOf(pid, "peak"))} MiB`,
      );
    }),
  );
}

/** Gives how long it waited for each answer. */
async function readinessViewer(url: string, index: number, stop: AbortSignal): Promise<number[]> {
  const waits: number[] = [];
  while (!stop.aborted) {
    const start = performance.now();
    const answer = await get(`${url}/api/ui/readiness?${QUESTIONS[index % QUESTIONS.length]}`);
    waits.push(performance.now() - start);
    const { readiness }: ReadinessScreen = JSON.parse(answer);
    insist(readiness.passed.includes("webhook-unavailable"), "every viewer gets a verdict on the pods");
    await sleep(REST_MS);
  }
  return waits;
}

async function churn({ modifyNode }: LargeServer, nodes: readonly string[], stop: AbortSignal): Promise<void> {
  const start = performance.now();
  for (let count = 0; !stop.aborted; count++) {
    const node: RawNode = JSON.parse(nodes[count % nodes.length] ?? "");
    const kernelVersion = `6.12.${60 + Math.floor(count / nodes.length)}-1-generic`;
    const status = { ...node.status, nodeInfo: { ...node.status?.nodeInfo, kernelVersion } };
    modifyNode(JSON.stringify({ ...node, status }));
    await sleep(Math.max(0, start + (count * 1000) / CHANGES_PER_SECOND - performance.now()));
  }
}
