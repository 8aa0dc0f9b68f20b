import type { Minor } from "@/lib/core/versions/kubernetes";
import { addonPods } from "./addons";
import { type NodeSpec, proxyPod, type SampleCluster, type Stack, scramble, stack, times } from "./objects";
import { application, heldPool } from "./workloads";

const GENERAL_NODES = 64;
const ALREADY_ROLLED = 22;
/** A node is cordoned at one step, replaced at the next, and Ready at the one after. */
export const ROLLOUT_STEPS = GENERAL_NODES - ALREADY_ROLLED + 2;

/** EKS part-way through an upgrade: the control plane has moved, and the general pool is `step` steps further. */
export function sampleEks(newest: Minor, step: number): SampleCluster {
  const minor = newest - 2;
  const eks = (at: Minor, patch: number): string => `v1.${at}.${patch}-eks-${scramble(`eks${at}`, 7)}`;
  const fresh = stack(eks(minor, 8), "6.12.110-135.202.amzn2023.x86_64", "Amazon Linux 2023.12.20260930", "2.3.4");
  const previous = eks(minor - 1, 9);
  const old = stack(previous, "6.12.73-95.123.amzn2023.x86_64", "Amazon Linux 2023.11.20260413", "2.3.1");
  const bottlerocket = stack(
    previous,
    "6.12.94",
    `Bottlerocket OS 1.62.0 (aws-k8s-1.${minor - 1})`,
    "2.3.2+bottlerocket",
  );
  const al2 = stack(eks(minor - 3, 9), "5.10.245-241.976.amzn2.x86_64", "Amazon Linux 2", "1.7.27");
  const windows = stack(previous, "10.0.20348.4294", "Windows Server 2022 Datacenter", "2.3.1");

  const node = (pool: string, index: number, instanceType: string, versions: Stack, ageDays: number): NodeSpec => {
    const [a = 0, b = 0] = Buffer.from(scramble(pool + versions.kubelet + index, 4), "hex");
    return {
      ...versions,
      name: `ip-10-${pool.length}-${index * 4 + (versions === fresh ? 2 : 0) + (a % 2)}-${b}.eu-west-1.compute.internal`,
      labels: { [pool === "spot-arm" ? "karpenter.sh/nodepool" : "eks.amazonaws.com/nodegroup"]: pool },
      zone: `eu-west-1${"abc"[index % 3]}`,
      instanceType,
      ageDays,
    };
  };
  const general = times(GENERAL_NODES, (index): NodeSpec => {
    const turn = ALREADY_ROLLED + step - index;
    if (turn > 0) return { ...node("general", index, "m7i.2xlarge", fresh, 0.02), ready: turn > 1 || step === 0 };
    return { ...node("general", index, "m7i.2xlarge", old, 61), cordonedMinutes: turn === 0 ? 2 : undefined };
  });
  const system = times(6, (index) => node("system", index, "m7i.large", fresh, 0.1));
  const spot = times(32, (index) => ({ ...node("spot-arm", index, "c8g.4xlarge", bottlerocket, 3), arch: "arm64" }));
  const batch = times(14, (index) => ({
    ...node("legacy-batch", index, "r5.4xlarge", al2, 390),
    taint: "workload/batch",
  }));
  const iis = times(8, (index) => ({ ...node("windows-iis", index, "m6i.2xlarge", windows, 74), taint: "os/windows" }));
  const linux = [...system, ...general, ...spot, ...batch];

  const proxyImage = `602401143452.dkr.ecr.eu-west-1.amazonaws.com/eks/kube-proxy:v1.${minor - 1}.6-eksbuild.2`;
  const objects = [
    linux.map((host) => proxyPod(host, proxyImage)),
    addonPods("eks", linux),
    heldPool("spot-arm"),
    application("shop", "checkout", system, { minAvailable: 4, cpu: 0.5 }),
    application("shop", "storefront", general, { cpu: 5, memoryGib: 12 }),
    application("shop", "thumbnails", spot, { cpu: 11, memoryGib: 16 }),
    application("analytics", "clickhouse", batch.slice(0, 3), { minAvailable: 2, cpu: 12, memoryGib: 48, local: true }),
    application("analytics", "scheduler", batch.slice(3, 4), { cpu: 2, memoryGib: 4 }),
  ];
  return { version: eks(minor, 9), nodes: [...linux, ...iis], objects: objects.flat() };
}
