import type { Minor } from "@/lib/core/versions/kubernetes";
import { addonPods } from "./addons";
import { type NodeSpec, type SampleCluster, scramble, stack, staticPod, times } from "./objects";
import { application } from "./workloads";

/** A healthy GKE cluster, whose next minor GKE already offers. */
export function sampleGke(newest: Minor): SampleCluster {
  const version = `v1.${newest - 2}.4-gke.1495002`;
  const pool = (name: string, count: number, instanceType: string): NodeSpec[] =>
    times(count, (index) => ({
      name: `gke-data-${name}-${scramble(name, 8)}-${scramble(name + index, 4)}`,
      labels: { "cloud.google.com/gke-nodepool": name },
      zone: `us-central1-${"abf"[index % 3]}`,
      instanceType,
      ageDays: 18,
      ...stack(version, "6.12.105+", "Container-Optimized OS from Google", "2.3.3"),
    }));
  const nodes = [
    ...pool("services", 42, "n4-standard-8"),
    ...pool("highmem", 24, "n4-highmem-16"),
    ...pool("gpu", 12, "g2-standard-12"),
  ];
  const objects = [
    nodes.map((node) => staticPod("kube-proxy", node, `gke.gcr.io/kube-proxy-amd64:${version}`)),
    addonPods("gke", nodes),
    application("streams", "kafka", nodes.slice(42, 47), { minAvailable: 4, cpu: 8, memoryGib: 40 }),
    application("streams", "enricher", nodes.slice(0, 42), { cpu: 4, memoryGib: 10 }),
  ];
  return { version, nodes, objects: objects.flat() };
}
