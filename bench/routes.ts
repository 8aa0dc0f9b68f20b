import { setTimeout as sleep } from "node:timers/promises";
import { mergeKubeconfigs } from "@/e2e/support/fixtures";
import { get, insist, median, memoryOf, repeated, timed } from "./measure";
import { NODES, nodeName } from "./objects";
import { patchingFlags } from "./patching";
import { ms } from "./report";
import { changeKernel, type Rig, withServer } from "./rig";

const QUERY = "/api/v1/nodes?groupBy=pool&kubeletMinor=1.33&kubeletMinor=1.34&q=eu-west&sort=-kernel";
const CONDITION = "containerd<1.7.29 or kernel<6.12.999 and kubelet<1.34";
const WHERE_QUERY = `/api/v1/nodes?${new URLSearchParams({ groupBy: "pool", where: CONDITION, sort: "-kernel" })}`;
const CLUSTERS = 10;

async function queryTime(url: string, query: string = QUERY): Promise<number> {
  return median(await repeated(41, () => timed(() => get(url + query))));
}

export async function routes({ cluster, w, report }: Rig): Promise<void> {
  const single = await withServer(["--kubeconfig", cluster.kubeconfig, ...patchingFlags()], NODES, async ({ url }) => {
    const query = await queryTime(url);
    report.add("A grouped, filtered `/api/v1/nodes` page", query / w, 1 / 50, "W", ms(query));

    const { matched } = JSON.parse(await get(url + WHERE_QUERY)) as { matched: number };
    insist(matched > 0 && matched < NODES, "the condition keeps some nodes, and not all");
    const compared = await queryTime(url, WHERE_QUERY);
    report.add("A grouped page that compares versions with `where`", compared / w, 1 / 50, "W", ms(compared));

    // The slowest of the requests between a change and its showing is the one that pays for it.
    const afterChange = await repeated(21, async () => {
      await sleep(500);
      const kernel = await changeKernel(cluster, nodeName(0));
      const times: number[] = [];
      for (let shown = false; !shown; ) {
        insist(times.length < 1000, "a change shows");
        times.push(
          await timed(async () => {
            shown = (await get(url + QUERY)).includes(kernel);
          }),
        );
      }
      return Math.max(...times);
    });
    report.add("The same, right after a change", median(afterChange) / w, 1 / 50, "W", ms(median(afterChange)));

    const csv = median(await repeated(11, () => timed(() => get(`${url}/api/v1/nodes.csv`))));
    report.add("The whole CSV", csv / w, 1 / 15, "W", ms(csv));
    return query;
  });

  const kubeconfig = mergeKubeconfigs(
    ...Array.from({ length: CLUSTERS }, (_, index) => cluster.kubeconfigFor({ name: `cluster-${index}` })),
  );
  await withServer(["--kubeconfig", kubeconfig, "--all-contexts"], CLUSTERS * NODES, async ({ url, pid }) => {
    const query = await queryTime(url);
    report.add("50,000 nodes in 10 clusters: that page", query / single, 12, "× one cluster's", ms(query));
    for (const path of ["/api/v1/nodes.csv", "/api/ui/inventory?groupBy=poolOrRole", "/metrics"]) await get(url + path);
    report.add("50,000 nodes in 10 clusters: peak memory", memoryOf(pid, "peak"), 700, "MiB");
  });
}
