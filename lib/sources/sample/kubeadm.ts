import type { Minor } from "@/lib/core/versions/kubernetes";
import { addonPods } from "./addons";
import { type NodeSpec, proxyPod, type SampleCluster, type Stack, stack, staticPod, times } from "./objects";
import { application, deadWebhook } from "./workloads";

const CONTROL_PLANE = ["kube-apiserver", "kube-controller-manager", "kube-scheduler"];
const BY_KUBEADM = { "kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint": "192.0.2.10:6443" };

/** An ageing kubeadm cluster, with everything that years of upgrades by hand leave behind. */
export function sampleKubeadm(newest: Minor): SampleCluster {
  const minor = newest - 4;
  const version = `v1.${minor}.7`;
  const jammy = stack(version, "5.15.0-161-generic", "Ubuntu 22.04.5 LTS", "1.7.28");
  const focal = stack(`v1.${minor - 4}.15`, "5.4.0-216-generic", "Ubuntu 20.04.6 LTS", "1.6.33");
  const noble = stack(`v1.${minor + 1}.3`, "6.8.0-87-generic", "Ubuntu 24.04.3 LTS", "1.7.28");
  const rocky = stack(`v1.${minor - 2}.14`, "4.18.0-553.el8_10.x86_64", "Rocky Linux 8.10 (Green Obsidian)", "1.7.28");
  const node = (role: string, index: number, versions: Stack): NodeSpec => ({
    ...versions,
    name: `fra-${role === "control-plane" ? "cp" : role}-${String(index + 1).padStart(2, "0")}`,
    labels: { [`node-role.kubernetes.io/${role}`]: "" },
    zone: `rack-${(index % 3) + 1}`,
    taint: role === "control-plane" ? "node-role.kubernetes.io/control-plane" : undefined,
    ageDays: 900,
  });

  const masters = times(3, (index) => node("control-plane", index, jammy));
  const storage = times(6, (index) =>
    node("storage", index, index < 4 ? rocky : { ...rocky, kubelet: `v1.${minor - 3}.14` }),
  );
  const workers = times(30, (index) =>
    node("worker", index, index % 6 === 5 ? { ...jammy, kubelet: `v1.${minor - 1}.11` } : jammy),
  );
  const ingress = times(3, (index) => node("ingress", index, focal));
  const nodes = [
    ...masters,
    ...storage,
    ...workers,
    { ...node("worker", 30, noble), ageDays: 9 },
    { ...node("worker", 31, jammy), cordonedMinutes: 3 * 1440 },
    { ...node("worker", 32, jammy), ready: false },
    ...ingress,
    node("lab", 0, { ...jammy, kubelet: "v0.0.0-master+$Format:%H$" }),
  ];
  const imageOf = (component: string): string => `registry.k8s.io/${component}:${version}`;
  const objects = [
    nodes.map((host) => proxyPod(host, imageOf("kube-proxy"))),
    masters.flatMap((host) => CONTROL_PLANE.map((part) => staticPod(part, host, imageOf(part), BY_KUBEADM))),
    addonPods("kubeadm", nodes),
    deadWebhook("image-policy"),
    application("billing", "postgres", storage.slice(0, 3), { minAvailable: 3, cpu: 4, memoryGib: 16 }),
    application("billing", "invoices", workers, { cpu: 5, memoryGib: 8 }),
    // Two replicas fill each ingress node, and the PDB allows only one to be Pending, so a drain would stall.
    application("edge", "gateway", [...ingress, ...ingress], { minAvailable: 5, cpu: 3, memoryGib: 4 }),
  ];
  return { version, nodes, objects: objects.flat() };
}
