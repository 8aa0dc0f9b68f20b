import { type NodeSpec, pod, type SampleObject, scramble } from "./objects";

type Workload = readonly [kind: "DaemonSet" | "ReplicaSet", namespace: string, name: string, ...images: string[]];

const ECR = "602401143452.dkr.ecr.eu-west-1.amazonaws.com";

/** The versions are real ones, so unlike the nodes' they do not move with the newest Kubernetes release. */
const WORKLOADS = {
  eks: [
    [
      "DaemonSet",
      "kube-system",
      "aws-node",
      `${ECR}/amazon-k8s-cni:v1.21.1-eksbuild.1`,
      `${ECR}/amazon/aws-network-policy-agent:v1.3.1-eksbuild.1`,
    ],
    ["ReplicaSet", "kube-system", "coredns", `${ECR}/eks/coredns:v1.12.4-eksbuild.1`],
    ["ReplicaSet", "kube-system", "karpenter", "public.ecr.aws/karpenter/controller:1.9.1"],
    ["ReplicaSet", "kube-system", "aws-lbc", "public.ecr.aws/eks/aws-load-balancer-controller:v3.4.3"],
    ["ReplicaSet", "kube-system", "metrics-server", "registry.k8s.io/metrics-server/metrics-server:v0.8.0"],
    ["ReplicaSet", "cert-manager", "cert-manager", "quay.io/jetstack/cert-manager-controller:v1.21.1"],
    ["ReplicaSet", "istio-system", "istiod-1-29", "docker.io/istio/pilot:1.29.6-distroless"],
    ["ReplicaSet", "istio-system", "istiod-1-30", "registry.istio.io/release/pilot:1.30.3-distroless"],
    ["ReplicaSet", "argocd", "argocd-server", "quay.io/argoproj/argocd:v3.5.1"],
  ],
  gke: [
    ["ReplicaSet", "kube-system", "metrics-server", "gke.gcr.io/metrics-server:v0.8.0-gke.8"],
    ["ReplicaSet", "cert-manager", "cert-manager", "quay.io/jetstack/cert-manager-controller:v1.21.1"],
    ["ReplicaSet", "istio-system", "istiod", "registry.istio.io/release/pilot:1.31.1"],
    ["ReplicaSet", "gpu-operator", "gpu-operator", "nvcr.io/nvidia/gpu-operator:v26.7.0"],
    ["ReplicaSet", "argocd", "argocd-server", "quay.io/argoproj/argocd:v3.5.1"],
  ],
  kubeadm: [
    ["DaemonSet", "kube-system", "cilium", "quay.io/cilium/cilium:v1.17.6"],
    ["ReplicaSet", "kube-system", "coredns", "registry.k8s.io/coredns/coredns:v1.12.0"],
    ["ReplicaSet", "kube-system", "metrics-server", "registry.k8s.io/metrics-server/metrics-server:v0.7.2"],
    ["ReplicaSet", "cert-manager", "cert-manager", "quay.io/jetstack/cert-manager-controller:v1.18.2"],
    ["ReplicaSet", "ingress-nginx", "ingress-nginx", "registry.k8s.io/ingress-nginx/controller:v1.13.3"],
    ["ReplicaSet", "rook-ceph", "rook-ceph-operator", "docker.io/rook/ceph:v1.19.2"],
    ["ReplicaSet", "flux-system", "source-controller", "ghcr.io/fluxcd/source-controller:v1.7.4"],
  ],
} satisfies Record<string, Workload[]>;

/** A sample's add-ons: agents on every Linux node, and two replicas of the rest on the first nodes without a taint. */
export function addonPods(sample: keyof typeof WORKLOADS, linux: readonly NodeSpec[]): SampleObject[] {
  const hosts = { DaemonSet: linux, ReplicaSet: linux.filter(({ taint }) => !taint).slice(0, 2) };
  return WORKLOADS[sample].flatMap(([kind, namespace, name, ...images]: Workload) =>
    hosts[kind].map(({ name: nodeName }) => {
      const labels = { "app.kubernetes.io/name": name };
      const metadata = { namespace, name: `${name}-${scramble(name + nodeName, 5)}`, labels };
      const containers = images.map((image, index) => ({ name: `${name}-${index}`, image }));
      return pod(metadata, { kind, name }, { nodeName, containers });
    }),
  );
}
