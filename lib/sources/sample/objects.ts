import { createHash } from "node:crypto";
import type { V1Taint } from "@kubernetes/client-node";
import type { RawNode, RawPod, Wire } from "@/lib/core/evidence/wire";
import { dayOf } from "@/lib/core/history/time";
import type { Labels } from "@/lib/core/model/labels";

/** An object as an API server would give it. */
export type SampleObject = { readonly kind: string } & Readonly<Record<string, unknown>>;

export interface SampleCluster {
  readonly version: string;
  readonly nodes: readonly NodeSpec[];
  /** All but the nodes. */
  readonly objects: readonly SampleObject[];
}

export interface Stack {
  readonly kubelet: string;
  readonly kernel: string;
  readonly os: string;
  readonly runtime: string;
  readonly arch?: string;
}

export interface NodeSpec extends Stack {
  readonly name: string;
  readonly labels: Labels;
  readonly zone: string;
  readonly instanceType?: string;
  readonly taint?: string;
  readonly ageDays: number;
  readonly ready?: boolean;
  readonly cordonedMinutes?: number;
}

export function stack(kubelet: string, kernel: string, os: string, containerd: string): Stack {
  return { kubelet, kernel, os, runtime: `containerd://${containerd}` };
}

/** Hexadecimal that looks random and is the same on every run. */
export function scramble(seed: string, length: number): string {
  return createHash("sha256").update(seed).digest("hex").slice(0, length);
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

function minutesBefore(now: Date, minutes: number): string {
  return new Date(now.getTime() - minutes * 60_000).toISOString().replace(/\.\d+/, "");
}

/** By the size in its instance type, such as "2xlarge" or "standard-8". */
function coresOf({ instanceType = "8" }: NodeSpec): number {
  const [, size, xlarge] = /(\d+)(xlarge)?$/.exec(instanceType) ?? [];
  return size ? Number(size) * (xlarge ? 4 : 1) : 2;
}

export function sampleNode(spec: NodeSpec, now: Date): RawNode {
  const { name, arch = "amd64", instanceType, taint, cordonedMinutes } = spec;
  const operatingSystem = spec.os.startsWith("Windows") ? "windows" : "linux";
  const uuid = (seed: string): string => scramble(seed + name, 32).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  const taints: Wire<V1Taint>[] = taint ? [{ key: taint, effect: "NoSchedule" }] : [];
  if (cordonedMinutes !== undefined) {
    const timeAdded = minutesBefore(now, cordonedMinutes);
    taints.push({ key: "node.kubernetes.io/unschedulable", effect: "NoSchedule", timeAdded });
  }
  return {
    metadata: {
      name,
      // An old node is the same one in every run of a day, so that two runs can be compared.
      creationTimestamp: minutesBefore(spec.ageDays < 1 ? now : new Date(dayOf(now.getTime())), spec.ageDays * 1440),
      labels: {
        "kubernetes.io/hostname": name,
        "kubernetes.io/arch": arch,
        "kubernetes.io/os": operatingSystem,
        "topology.kubernetes.io/zone": spec.zone,
        ...(instanceType && { "node.kubernetes.io/instance-type": instanceType }),
        ...spec.labels,
      },
    },
    spec: {
      unschedulable: cordonedMinutes !== undefined,
      taints,
    },
    status: {
      allocatable: { cpu: `${coresOf(spec) * 1000 - 90}m`, memory: `${coresOf(spec) * 3700}Mi`, pods: "110" },
      conditions: [{ type: "Ready", status: spec.ready === false ? "False" : "True" }],
      nodeInfo: {
        machineID: scramble(name, 32),
        systemUUID: uuid("system"),
        bootID: uuid("boot"),
        kernelVersion: spec.kernel,
        osImage: spec.os,
        containerRuntimeVersion: spec.runtime,
        kubeletVersion: spec.kubelet,
        kubeProxyVersion: "",
        operatingSystem,
        architecture: arch,
      },
    },
  };
}

/** A running pod, which `owner` controls. */
export function pod(
  metadata: RawPod["metadata"],
  owner: { kind: string; name: string },
  spec: RawPod["spec"],
): SampleObject {
  return {
    kind: "Pod",
    metadata: { ...metadata, ownerReferences: [{ ...owner, controller: true }] },
    spec,
    status: { phase: "Running", conditions: [{ type: "Ready", status: "True" }] },
  };
}

/** A pod of the kube-proxy DaemonSet. */
export function proxyPod({ name: nodeName }: NodeSpec, image: string): SampleObject {
  const name = "kube-proxy";
  const metadata = { namespace: "kube-system", name: `${name}-${scramble(nodeName, 5)}`, labels: { "k8s-app": name } };
  return pod(metadata, { kind: "DaemonSet", name }, { nodeName, containers: [{ name, image }] });
}

export function staticPod(component: string, { name }: NodeSpec, image: string, more?: Labels): SampleObject {
  const annotations = { "kubernetes.io/config.mirror": scramble(name, 32), ...more };
  const metadata = { namespace: "kube-system", name: `${component}-${name}`, labels: { component }, annotations };
  return pod(metadata, { kind: "Node", name }, { nodeName: name, containers: [{ name: component, image }] });
}
