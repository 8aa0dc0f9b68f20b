// npx tsx bench/agreement.ts FIRST LAST [FILE]: holds the verdicts on random clusters to what their upgrades really do.
// FILE keeps each cluster and its outcome. A seed that is in it is judged again without another upgrade.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import type { KubeObject } from "@/e2e/support/cluster-api";
import { contradictionsBetween, drainOrderOf, readinessOfObjects } from "@/e2e/support/drains/comparison";
import { randomScene } from "@/e2e/support/drains/random-scenes";
import type { UpgradeOutcome } from "@/e2e/support/drains/scene-cluster";
import { SceneCluster } from "@/e2e/support/drains/scene-cluster";
import { EndlessPreemption } from "@/e2e/support/drains/settling";
import { increment } from "@/lib/core/common/collections";

interface Upgraded {
  readonly seed: number;
  /** The cluster before the upgrade. */
  readonly objects: KubeObject[];
  readonly order: string[];
  /** Null if its pods never came to rest. */
  readonly outcome: UpgradeOutcome | null;
}

/** They spend much of their time waiting for the controllers. */
const SIDE_BY_SIDE = 3;
/** Of the clusters whose upgrade finishes, the share that may have the verdict unknown. */
const MOST_UNKNOWN = 1 / 5;

async function upgrade(cluster: SceneCluster, seed: number): Promise<Upgraded> {
  const unlessEndless = (error: unknown): null => {
    if (error instanceof EndlessPreemption) return null;
    throw error;
  };
  const isRestless = (await cluster.build(randomScene(seed)).catch(unlessEndless)) === null;
  const objects = await cluster.objects();
  const order = drainOrderOf(readinessOfObjects(objects));
  return { seed, objects, order, outcome: isRestless ? null : await cluster.upgrade(order).catch(unlessEndless) };
}

async function record(seeds: readonly number[], file: string): Promise<void> {
  const queue = seeds.values();
  const work = async (): Promise<void> => {
    const cluster = await SceneCluster.start();
    try {
      for (const seed of queue) {
        appendFileSync(file, `${JSON.stringify(await upgrade(cluster, seed))}\n`);
        console.error(`Upgraded cluster ${seed}.`);
      }
    } finally {
      await cluster.api.stop();
    }
  };
  await Promise.all(Array.from({ length: Math.min(SIDE_BY_SIDE, seeds.length) }, work));
}

function recordsIn(file: string): Upgraded[] {
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

function endOf(outcome: UpgradeOutcome | null): string {
  if (!outcome) return "never at rest";
  if (outcome.stalls.length > 0) return "stalled";
  return outcome.stranded.length > 0 ? "stranded a pod" : "finished";
}

/** Prints the tally and each contradiction. Gives whether the verdicts held. */
function judge(records: readonly Upgraded[]): boolean {
  const tally = new Map<string, number>();
  const faults = records.flatMap(({ seed, objects, order, outcome }) => {
    const readiness = readinessOfObjects(objects);
    if (String(drainOrderOf(readiness)) !== String(order)) return `${seed}: the plan now drains in another order`;
    increment(tally, `${readiness.verdict}, ${endOf(outcome)}`);
    if (!outcome) return readiness.verdict === "ready" ? `${seed}: false ready: its pods never come to rest` : [];
    return contradictionsBetween(readiness, outcome).map((contradiction) => `${seed}: ${contradiction}`);
  });
  const finished = records.filter(({ outcome }) => endOf(outcome) === "finished").length;
  const unknown = tally.get("unknown, finished") ?? 0;
  for (const [summary, count] of [...tally].sort()) console.log(`${String(count).padStart(4)} ${summary}`);
  console.log([`${unknown} of the ${finished} that finished were unknown.`, ...faults].join("\n"));
  return faults.length === 0 && unknown <= finished * MOST_UNKNOWN;
}

const [first = "101", last = "400", file = path.join(os.tmpdir(), "skewboard-agreement.jsonl")] = process.argv.slice(2);
const seeds = Array.from({ length: Number(last) - Number(first) + 1 }, (_, index) => Number(first) + index);
const recorded = new Set(recordsIn(file).map(({ seed }) => seed));
await record(
  seeds.filter((seed) => !recorded.has(seed)),
  file,
);
if (!judge(recordsIn(file).filter(({ seed }) => seeds.includes(seed)))) process.exitCode = 1;
