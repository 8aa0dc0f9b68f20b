// The small cluster from which a pin's files are collected.
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import type { TestCluster } from "../support/cluster";
import type { KubeObject } from "../support/cluster-api";
import type { Controllers } from "../support/controllers";
import { budget, deployment } from "../support/workloads";

function nodeWithProxy(name: string, kubelet: string, zone: string, more: object = {}): KubeObject[] {
  const labels = {
    "topology.kubernetes.io/zone": zone,
    "node.kubernetes.io/instance-type": name.startsWith("web") ? "large" : "small",
    team: name.replace(/-\d$/, ""),
  };
  return [rawNode(name, { kubelet, labels, ...more }), rawComponentPod("kube-proxy", name, kubelet)];
}

async function runUnderBudget(
  cluster: TestCluster,
  controllers: Controllers,
  name: string,
  maxUnavailable: number,
): Promise<void> {
  await cluster.create(deployment(name, { replicas: 2 }), budget(name, { maxUnavailable }));
  await controllers.rolledOut("shop", name);
  await cluster.kubectl("wait", "--namespace=shop", `pdb/${name}`, "--for=jsonpath={.status.currentHealthy}=2");
}

/** Three healthy nodes with room to spare, and a Deployment that its budget lets move. */
export async function setUpReady(cluster: TestCluster, controllers: Controllers): Promise<void> {
  const taints = [{ key: "dedicated", value: "batch", effect: "PreferNoSchedule" }];
  await cluster.create(
    ...nodeWithProxy("web-1", "v1.34.3", "zone-a", { pool: "frontend" }),
    ...nodeWithProxy("web-2", "v1.34.3", "zone-b", { pool: "frontend" }),
    ...nodeWithProxy("batch-1", "v1.33.5", "zone-a", { taints }),
  );
  await runUnderBudget(cluster, controllers, "web", 1);
}

/** Adds a budget that allows no eviction, a node that is too old for the control plane, and an add-on. */
export async function addBlockers(cluster: TestCluster, controllers: Controllers): Promise<void> {
  const containers = [{ name: "main", image: "quay.io/jetstack/cert-manager-controller:v1.19.1" }];
  await cluster.create(deployment("cert-manager", { replicas: 1, pod: { containers } }));
  await controllers.rolledOut("shop", "cert-manager");
  await runUnderBudget(cluster, controllers, "db", 0);
  await cluster.create(
    ...nodeWithProxy("legacy-1", "v1.30.14", "zone-b", {
      role: "worker",
      arch: "arm64",
      cordoned: true,
      kernel: "5.15.0-139-generic",
      os: "Ubuntu 20.04.6 LTS",
      runtime: "containerd://1.7.29",
    }),
  );
  await cluster.kubectl("wait", "node/legacy-1", "--for=jsonpath={.status.allocatable.pods}");
}

/** Leaves every node at 1.34, and loses the database on the way. */
export async function finishUpgrade(cluster: TestCluster): Promise<void> {
  await cluster.kubectl("delete", "--namespace=shop", "deployment/db", "pdb/db");
  await cluster.kubectl("delete", "--namespace=shop", "replicasets,pods", "--selector=app=db");
  for (const name of ["batch-1", "legacy-1"]) {
    await cluster.kubectl("delete", "--namespace=kube-system", "pods", `--field-selector=spec.nodeName=${name}`);
    const status = { nodeInfo: { kubeletVersion: "v1.34.3" } };
    await cluster.kubectl("patch", "node", name, "--subresource=status", "--patch", JSON.stringify({ status }));
    await cluster.create(rawComponentPod("kube-proxy", name, "v1.34.3"));
  }
  await cluster.kubectl("uncordon", "legacy-1");
}
