import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { command, get, insist, median, memoryOf, repeated, timed } from "./measure";
import { NODES } from "./objects";
import { ms } from "./report";
import { type Rig, withServer } from "./rig";

export async function files({ cluster, report }: Rig): Promise<void> {
  const [whole, tenth] = [`${cluster.dir}/nodes.json`, `${cluster.dir}/tenth.json`];
  const kubectl = await timed(async () => writeFileSync(whole, await cluster.kubectl("get", "nodes", "-o", "json")));
  const list = JSON.parse(readFileSync(whole, "utf8"));
  writeFileSync(tenth, JSON.stringify({ ...list, items: list.items.slice(0, NODES / 10) }, null, 4));

  const read = async (file: string, nodes: number): Promise<{ time: number; mib: number }> => {
    const runs = await repeated(3, () => command(["nodes", "-o", "csv", "-f", file]));
    insist(
      runs.every(({ stdout }) => stdout.trim().split("\n").length === nodes + 1),
      "every node is read",
    );
    return { time: median(runs.map((run) => run.ms)), mib: Math.max(...runs.map(({ mib }) => mib)) };
  };
  const large = await read(whole, NODES);
  const small = await read(tenth, NODES / 10);
  report.add(
    "Reading a 5,000-node JSON dump",
    large.time / kubectl,
    1,
    "× kubectl's writing it",
    `${ms(large.time)} against ${ms(kubectl)}`,
  );
  report.add("Its peak memory", large.mib, 600, "MiB");
  report.add("Its time against a 500-node dump's", large.time / small.time, 10, "×");

  await withServer(["--kubeconfig", cluster.kubeconfig], NODES, async ({ url, pid }) => {
    let status = 0;
    const upload = fetch(`${url}/api/v1/imports`, { method: "POST", body: readFileSync(whole) }).then((response) => {
      ({ status } = response);
    });
    const waits: number[] = [];
    while (status === 0) waits.push(await sleep(50).then(() => timed(() => get(`${url}/api/v1/nodes`))));
    await upload;
    insist(status === 201, "the dump is imported");
    report.add("Importing it on a running server: peak memory", memoryOf(pid, "peak"), 600, "MiB");
    report.add("Another viewer's longest wait meanwhile", Math.max(...waits), 1000, "ms");
  });
}
