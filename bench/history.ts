import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import path from "node:path";
import { ownDataFolder } from "@/e2e/support/skewboard";
import { DAY_MS, HOUR_MS } from "@/lib/core/common/durations";
import type { Changes } from "@/lib/core/diff/schema";
import { type Capture, captureOf } from "@/lib/core/evidence/capture";
import { recordsOf } from "@/lib/core/evidence/kind";
import { COMPONENT_PODS } from "@/lib/core/evidence/kinds/component-pods";
import { NODES as NODE_KIND } from "@/lib/core/evidence/kinds/nodes";
import { dayOf, isoOf } from "@/lib/core/history/time";
import type { Inventory } from "@/lib/core/inventory/schema";
import type { ComponentPod } from "@/lib/core/model/component-pod";
import { complete } from "@/lib/core/model/evidence";
import type { ReportedNode } from "@/lib/core/model/node";
import { HistoryStore } from "@/lib/history/database/store";
import { get, insist, median, repeated, timed } from "./measure";
import { kubeProxyPods, NODES, nodes } from "./objects";
import { patchingFlags } from "./patching";
import { ms } from "./report";
import { type Rig, withServer } from "./rig";

const WEEKS = 52;
/** A seventh of the nodes are replaced each day. */
const BATCHES = 7;
/** The advisory is as old as the history, and this many weekly images came out before the one with its fix. */
const EXPOSED_WEEKS = 6;
const NOT_READY = [{ key: "node.kubernetes.io/not-ready", effect: "NoSchedule" }];
const CORDONED = [{ key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" }];

/** The API server gives whole seconds. */
const stampOf = (at: number): string => isoOf(at).replace(".000", "");

export async function history({ cluster, w, report }: Rig): Promise<void> {
  const env = ownDataFolder();
  const file = path.join(env.SKEWBOARD_DATA_DIR, "history.sqlite");
  const start = Date.parse(dayOf(Date.now())) - (WEEKS * BATCHES + 1) * DAY_MS;
  console.error("Recording a year...");
  await recordYear(file, start, await clusterUidOf(cluster));
  report.add("History: a year of 5,000 nodes, each replaced weekly", statSync(file).size / 1e6, 150, "MB");

  const affects = `kernel<6.12.${41 + EXPOSED_WEEKS}-63.114.amzn2023`;
  const advisory = { id: "A-YEAR-OLD", rating: "high", published: dayOf(start), affects };
  const measure = async ({ url }: { url: string }): Promise<void> => {
    // Each round asks about another day, so that no answer comes from memory.
    const dayIn = (round: number, later: number = 0): string => dayOf(start + (10 + round * 31 + later) * DAY_MS);
    const inventory = await repeated(11, (round) =>
      timed(async () => {
        const { total }: Inventory = JSON.parse(await get(`${url}/api/v1/nodes?groupBy=pool&at=${dayIn(round)}`));
        insist(total === NODES, "a past day has all of its nodes");
      }),
    );
    report.add("History: the inventory at a past date", median(inventory) / w, 1 / 4, "W", ms(median(inventory)));

    const diffs = await repeated(11, async (round) => {
      let answer = "";
      const time = await timed(async () => {
        answer = await get(`${url}/api/v1/changes?from=${dayIn(round, 2)}&to=${dayIn(round, 8)}`);
      });
      const { changes }: Changes = JSON.parse(answer);
      insist(changes.filter(({ kind }) => kind === "node").length === 2 * NODES, "a week replaces every node");
      return time;
    });
    report.add("History: a week's diff", median(diffs) / w, 1 / 4, "W", ms(median(diffs)));

    const reports = await repeated(5, async () => {
      let csv = "";
      const time = await timed(async () => {
        csv = await get(`${url}/api/v1/advisories?id=${advisory.id}&format=csv`);
      });
      insist(csv.split(",left,").length > EXPOSED_WEEKS * NODES, "every node of those weeks is in the report");
      return time;
    });
    report.add("History: a year's exposure report", median(reports) / w, 1, "W", ms(median(reports)));
  };
  await withServer(["--kubeconfig", cluster.kubeconfig, ...patchingFlags(advisory)], NODES, measure, env);
}

/** The made-up nodes are not the cluster's, so only its UID makes the year its own. */
async function clusterUidOf(cluster: Rig["cluster"]): Promise<string> {
  return (await cluster.must("GET", "/api/v1/namespaces/kube-system")).metadata.uid;
}

/** Each node joins NotReady, becomes Ready, is cordoned a week later, stops being Ready, and leaves. */
async function recordYear(file: string, start: number, clusterUid: string): Promise<void> {
  const models = recordsOf(NODE_KIND, nodes());
  const [proxy] = recordsOf(COMPONENT_PODS, kubeProxyPods().slice(0, 1)) as [ComponentPod];
  const present = new Map(models.map((node) => [node.name, node]));
  const put = (batch: readonly ReportedNode[], change: Partial<ReportedNode>): ReportedNode[] =>
    batch.map((node) => {
      const changed = { ...node, ...change };
      present.set(node.name, changed);
      return changed;
    });
  const capture = (): Capture => {
    const all = [...present.values()];
    return captureOf(isoOf(start), {
      server: complete([{ gitVersion: "v1.34.3-eks-113cf36" }]),
      nodes: complete(all),
      componentPods: complete(all.map(({ name }) => ({ ...proxy, nodeName: name }))),
    });
  };

  const store = await HistoryStore.forWriting(file);
  const recording = store.begin({ name: "test", capture: { ...capture(), clusterUid }, at: start });
  const batches = Array.from({ length: BATCHES }, (_, batch) => models.filter((_, index) => index % BATCHES === batch));
  const serving = [...batches];
  for (let day = 0; day < WEEKS * BATCHES; day++) {
    let at = start + day * DAY_MS;
    const record = (): void => {
      at += HOUR_MS;
      recording.record(capture(), at);
    };
    const batch = day % BATCHES;
    const fresh = (batches[batch] ?? []).map((model) => successorOf(model, 1 + Math.floor(day / BATCHES), at));
    const old = put(serving[batch] ?? [], { cordoned: true, cordonedAt: stampOf(at), taints: CORDONED });
    put(fresh, { condition: "NotReady", taints: NOT_READY });
    record();
    serving[batch] = put(fresh, {});
    put(old, { condition: "NotReady", taints: [...CORDONED, ...NOT_READY] });
    record();
    for (const { name } of old) present.delete(name);
    record();
  }
  store.close();
}

/** It has its own name and ids, and the week's kernel and machine image. */
function successorOf(model: ReportedNode, week: number, at: number): ReportedNode {
  const name = model.name.replace("-17.", `-${100 + week}.`);
  const random = createHash("sha512").update(name).digest("hex");
  return {
    ...model,
    name,
    uid: random.slice(92),
    createdAt: stampOf(at),
    labels: {
      ...model.labels,
      "kubernetes.io/hostname": name,
      "eks.amazonaws.com/nodegroup-image": `ami-${String(week).padStart(17, "0")}`,
    },
    nodeInfo: {
      ...model.nodeInfo,
      kernelVersion: `6.12.${40 + week}-63.114.amzn2023.x86_64`,
      machineID: random.slice(0, 32),
      systemUUID: random.slice(32, 68),
      bootID: random.slice(68, 104),
    },
  };
}
