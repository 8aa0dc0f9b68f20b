import type { TestCluster } from "@/e2e/support/cluster";
import { command, insist, median, repeated, timed } from "./measure";
import { applications, NODES } from "./objects";
import { ms, type Report } from "./report";
import type { Rig } from "./rig";

/** Takes turns with kubectl, so that both meet the same machine. Gives W. */
export async function coldStart(cluster: TestCluster, report: Report): Promise<number> {
  const rounds = await repeated(10, async () => ({
    kubectl: await timed(() => cluster.kubectl("get", "nodes", "-o", "wide")),
    ...(await command(["nodes", "-o", "csv", "--kubeconfig", cluster.kubeconfig])),
  }));
  // The first round fills kubectl's discovery cache.
  const counted = rounds.slice(1);
  insist(
    counted.every(({ stdout }) => stdout.split(",pod,").length === NODES + 1),
    "every row has its kube-proxy",
  );
  const w = median(counted.map(({ kubectl }) => kubectl));
  const time = median(counted.map((round) => round.ms));
  report.add("`skewboard nodes -o csv`, from a cold start", time / w, 1.3, "W", ms(time));
  report.add("Its peak memory", Math.max(...counted.map(({ mib }) => mib)), 250, "MiB");
  return w;
}

export async function gate({ cluster, report }: Rig): Promise<void> {
  await cluster.create(...applications());
  const { ms: time, mib, stdout } = await command(["check", "-o", "json", "--kubeconfig", cluster.kubeconfig]);
  insist(JSON.parse(stdout).results[0].passed.includes("drain-blocked"), "pods and budgets were judged");
  report.add("`skewboard check` with 50,000 pods: peak memory", mib, 400, "MiB", `in ${ms(time)}`);
}
