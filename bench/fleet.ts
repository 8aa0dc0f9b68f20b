import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { FleetRow } from "@/lib/core/assess/fleet-schema";
import { timesOfRequests } from "./bystander";
import { type FakeFleet, startFakeFleet } from "./fake-fleet";
import { command, cpuSecondsOf, get, insist, memoryOf, ON_NEW_CONNECTION } from "./measure";
import { ms, type Report } from "./report";
import { withServer } from "./rig";

const CONTEXTS = 200;
const NODES_EACH = 500;
const WIDE = { contexts: 500, nodesEach: 300 };

export function fleet(report: Report, minutes: number): Promise<void> {
  return withFakeFleet((fake) => serving(fake, report, minutes));
}

export function logins(report: Report): Promise<void> {
  return withFakeFleet((fake) => checking(fake, report));
}

export function judging(report: Report): Promise<void> {
  return withFakeFleet((fake) => judgingAll(fake, report), WIDE.nodesEach);
}

async function withFakeFleet(work: (fake: FakeFleet) => Promise<void>, nodesEach = NODES_EACH): Promise<void> {
  const fake = await startFakeFleet(nodesEach, () => false);
  try {
    await work(fake);
  } finally {
    fake.stop();
  }
}

function serving(fake: FakeFleet, report: Report, minutes: number): Promise<void> {
  const args = ["--kubeconfig", fake.kubeconfig(CONTEXTS), "--all-contexts"];
  return withServer(args, CONTEXTS * NODES_EACH, async ({ url, pid, output }) => {
    const [startedAt, cpuBefore] = [Date.now(), cpuSecondsOf(pid)];
    const slowest = Math.max(...(await timesOfRequests([`${url}/healthz`], () => sleep(minutes * 60_000))));
    const share = (100_000 * (cpuSecondsOf(pid) - cpuBefore)) / (Date.now() - startedAt);
    const work = `200 contexts, 100,000 nodes, ${minutes} min`;
    // The server prints an error whenever a cluster starts to fail.
    report.add(`${work}: falsely stale`, output.stderr.match(/^error:/gm)?.length ?? 0, 0, "times");
    report.add(`${work}: peak memory`, memoryOf(pid, "peak"), 700, "MiB");
    report.add(`${work}: idle CPU`, share, 10, "% of a core");
    report.add(`${work}: slowest \`/healthz\``, slowest, 250, "ms");
  });
}

async function judgingAll(fake: FakeFleet, report: Report): Promise<void> {
  const { contexts, nodesEach } = WIDE;
  const args = ["--kubeconfig", fake.kubeconfig(contexts), "--all-contexts"];
  const work = `Judging ${contexts} contexts of ${nodesEach} nodes`;
  const judgedIn = (json: string): number =>
    JSON.parse(json).clusters.filter(({ judgedAt }: FleetRow) => judgedAt !== null).length;
  await withServer(args, contexts * nodesEach, async ({ url, pid }) => {
    const loaded = memoryOf(pid, "peak");
    insist(
      judgedIn(await get(`${url}/api/v1/fleet`, ON_NEW_CONNECTION)) === contexts,
      "the server judges every cluster",
    );
    const note = `${Math.round(loaded)} MiB before`;
    report.add(`${work} on a server: peak memory`, memoryOf(pid, "peak"), 800, "MiB", note);
  });
  const { stdout, mib, cpuMs } = await command(["fleet", ...args, "-o", "json"]);
  insist(judgedIn(stdout) === contexts, "the command judges every cluster");
  report.add(`${work} with \`skewboard fleet\`: peak memory`, mib, 800, "MiB", `${ms(cpuMs)} of CPU`);
}

async function checking(fake: FakeFleet, report: Report): Promise<void> {
  const log = path.join(fake.dir, "plugins");
  const script = `echo + >> "$0"; sleep 1; echo - >> "$0"; echo '{"status":{"token":"t"}}'`;
  const exec = { apiVersion: "client.authentication.k8s.io/v1", command: "sh", args: ["-c", script, log] };
  const cpuOf = async (count: number): Promise<number> => {
    const kubeconfig = fake.kubeconfig(count, { exec });
    const { stdout, cpuMs } = await command(["check", "--kubeconfig", kubeconfig, "--all-contexts", "-o", "junit"]);
    insist(stdout.match(/<testsuite /g)?.length === count, "every cluster is judged");
    return cpuMs;
  };
  const ratio = (await cpuOf(CONTEXTS)) / (await cpuOf(CONTEXTS / 10));
  let running = 0;
  const counts = [...readFileSync(log, "utf8").replaceAll("\n", "")].map((sign) =>
    sign === "+" ? ++running : --running,
  );
  const work = "`check` of 200 contexts with a 1 s login plugin";
  report.add(`${work}: plugins at once`, Math.max(...counts), 16, "plugins");
  report.add(`${work}: CPU against 20 contexts`, ratio, 11, "×");
}
