import { describe, expect, it } from "vitest";
import { BUNDLED_ADDONS } from "./catalogue";
import { recogniserOf } from "./recognise";

const recognise = recogniserOf(BUNDLED_ADDONS);
const DIGEST = `sha256:${"ab12".repeat(16)}`;
const ECR = "602401143452.dkr.ecr.eu-west-1.amazonaws.com";

const IMAGES = [
  [`quay.io/cilium/cilium:v1.18.3@${DIGEST}`, "cilium", "1.18.3"],
  ["mcr.microsoft.com/containernetworking/cilium/cilium-distroless:v1.19.6-260811", "cilium", "1.19.6", "AKS"],
  ["rancher/mirrored-cilium-cilium:v1.17.6", "cilium", "1.17.6", "Rancher"],
  ["public.ecr.aws/eks/cilium/cilium:v1.17.9-0", "cilium", "1.17.9", "EKS"],
  [
    "europe-west1-artifactregistry.gcr.io/gke-release/gke-release/cilium/cilium:v1.16.8-gke1.32",
    "cilium",
    "1.16.8",
    "GKE",
  ],
  ["harbor.example.com:8443/quay-proxy/cilium/cilium:v1.18.3", "cilium", "1.18.3"],
  ["mirror.example.com/cilium-cilium:v1.18", "cilium", "1.18"],
  ["docker.io/calico/node:v3.30.2", "calico", "3.30.2"],
  ["quay.io/calico/calico:v3.33.0", "calico", "3.33.0"],
  ["rancher/mirrored-calico-node:v3.30.2", "calico", "3.30.2", "Rancher"],
  ["rancher/hardened-calico:v3.30.2-build20250711", "calico", "3.30.2", "Rancher"],
  ["gke.gcr.io/calico/node:v3.26.3-gke.13", "calico", "3.26.3", "GKE"],
  ["ghcr.io/flannel-io/flannel:v0.27.2", "flannel", "0.27.2"],
  ["docker.io/flannel/flannel:v0.25.1", "flannel", "0.25.1"],
  ["ghcr.io/siderolabs/flannel:v0.27.2", "flannel", "0.27.2"],
  ["rancher/hardened-flannel:v0.27.1-build20250710", "flannel", "0.27.1", "Rancher"],
  [`${ECR}/amazon-k8s-cni:v1.23.0-eksbuild.1`, "aws-vpc-cni", "1.23.0", "EKS"],
  ["registry.k8s.io/coredns/coredns:v1.12.1", "coredns", "1.12.1"],
  [`${ECR}/eks/coredns:v1.11.3-eksbuild.1`, "coredns", "1.11.3", "EKS"],
  ["mcr.microsoft.com/oss/v2/kubernetes/coredns:v1.14.3-11", "coredns", "1.14.3", "AKS"],
  ["rancher/hardened-coredns:v1.12.2-build20250611", "coredns", "1.12.2", "Rancher"],
  ["rancher/mirrored-coredns-coredns:1.12.1", "coredns", "1.12.1", "Rancher"],
  ["public.ecr.aws/karpenter/controller:v0.34.1", "karpenter", "0.34.1"],
  [`public.ecr.aws/karpenter/controller:1.6.2@${DIGEST}`, "karpenter", "1.6.2"],
  ["registry.k8s.io/autoscaling/cluster-autoscaler:v1.33.1", "cluster-autoscaler", "1.33.1"],
  ["quay.io/jetstack/cert-manager-controller:v1.19.1", "cert-manager", "1.19.1"],
  [`registry.k8s.io/ingress-nginx/controller:v1.13.3@${DIGEST}`, "ingress-nginx", "1.13.3"],
  ["registry.k8s.io/ingress-nginx/controller-chroot:v1.13.3", "ingress-nginx", "1.13.3"],
  ["rancher/nginx-ingress-controller:v1.15.2-prime1", "ingress-nginx", "1.15.2", "Rancher"],
  ["rancher/nginx-ingress-controller:nginx-1.9.6-hardened1", "ingress-nginx", "1.9.6", "Rancher"],
  ["mcr.microsoft.com/oss/kubernetes/ingress/nginx-ingress-controller:v1.11.5", "ingress-nginx", "1.11.5", "AKS"],
  ["docker.io/istio/pilot:1.27.1-distroless", "istio", "1.27.1"],
  ["gcr.io/istio-release/pilot:1.27.1", "istio", "1.27.1"],
  ["registry.istio.io/release/pilot:1.30.3", "istio", "1.30.3"],
  ["reg.kyverno.io/kyverno/kyverno:v1.16.1", "kyverno", "1.16.1"],
  ["openpolicyagent/gatekeeper:v3.22.0", "gatekeeper", "3.22.0"],
  ["ghcr.io/kedacore/keda:2.19.0", "keda", "2.19.0"],
  ["registry.k8s.io/metrics-server/metrics-server:v0.8.0", "metrics-server", "0.8.0"],
  ["rancher/mirrored-metrics-server:v0.7.2", "metrics-server", "0.7.2", "Rancher"],
  ["rancher/hardened-k8s-metrics-server:v0.8.0-build20250704", "metrics-server", "0.8.0", "Rancher"],
  ["mirror.example.com/metrics-server:v0.7.1-gke.23", "metrics-server", "0.7.1", "GKE"],
  ["registry.k8s.io/kube-state-metrics/kube-state-metrics:v2.17.0", "kube-state-metrics", "2.17.0"],
  ["quay.io/argoproj/argocd:v3.3.2", "argo-cd", "3.3.2"],
  ["ghcr.io/fluxcd/source-controller:v1.7.4", "flux", "2.7"],
  ["ghcr.io/fluxcd/kustomize-controller:v1.7.1", "flux", "2.7"],
  ["longhornio/longhorn-manager:v1.10.2", "longhorn", "1.10.2"],
  ["docker.io/rook/ceph:v1.18.3", "rook", "1.18.3"],
  ["nvcr.io/nvidia/gpu-operator:v25.10.1", "gpu-operator", "25.10.1"],
  ["oci.external-secrets.io/external-secrets/external-secrets:v2.6.0", "external-secrets", "2.6.0"],
  ["public.ecr.aws/eks/aws-load-balancer-controller:v2.13.4", "aws-load-balancer-controller", "2.13.4"],
  ["public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.64.0", "aws-ebs-csi-driver", "1.64.0"],
  ["ghcr.io/cloudnative-pg/cloudnative-pg:1.28.1", "cloudnative-pg", "1.28.1"],
  ["ghcr.io/zalando/postgres-operator:v1.15.1", "zalando-postgres-operator", "1.15.1"],
  ["quay.io/strimzi/operator:0.45.0", "strimzi", "0.45.0"],
  ["quay.io/strimzi/drain-cleaner:1.5.0", "strimzi-drain-cleaner", "1.5.0"],
  ["docker.elastic.co/eck/eck-operator:3.2.0", "eck", "3.2.0"],
  ["quay.io/kubevirt/virt-operator:v1.7.0", "kubevirt", "1.7.0"],
  ["quay.io/prometheus-operator/prometheus-operator:v0.87.1", "prometheus-operator", "0.87.1"],
  ["ghcr.io/open-telemetry/opentelemetry-operator/opentelemetry-operator:0.141.0", "opentelemetry-operator", "0.141.0"],
  ["registry.k8s.io/external-dns/external-dns:v0.18.0", "external-dns", "0.18.0"],
  ["docker.io/envoyproxy/gateway:v1.6.1", "envoy-gateway", "1.6.1"],
  ["ghcr.io/projectcontour/contour:v1.33.0", "contour", "1.33.0"],
  ["ghcr.io/nginx/nginx-gateway-fabric:2.5.1", "nginx-gateway-fabric", "2.5.1"],
  ["cr.l5d.io/linkerd/controller:stable-2.14.10", "linkerd", "2.14.10"],
  ["registry.k8s.io/autoscaling/vpa-recommender:1.5.1", "vertical-pod-autoscaler", "1.5.1"],
  ["registry.k8s.io/descheduler/descheduler:v0.34.0", "descheduler", "0.34.0"],
  ["docker.io/volcanosh/vc-scheduler:v1.13.0", "volcano", "1.13.0"],
  ["ghcr.io/kubereboot/kured:1.20.0", "kured", "1.20.0"],
  ["registry.k8s.io/cloud-pv-vsphere/cloud-provider-vsphere:v1.34.0", "cloud-provider-vsphere", "1.34.0"],
  ["gcr.io/knative-releases/knative.dev/serving/cmd/controller:v1.20.0", "knative-serving", "1.20.0"],
  ["ghcr.io/tektoncd/pipeline/controller-10a3e32792f33651396d02b6855a6e36:v1.6.0", "tekton-pipelines", "1.6.0"],
  ["velero/velero:v1.17.1", "velero", "1.17.1"],
  ["cr.l5d.io/linkerd/controller:edge-25.10.7", "linkerd", null],
];

describe("recognising an add-on", () => {
  it.each(IMAGES)("%s is %s %s", (...[image = "", name, version, builder]) => {
    const found = recognise(image);
    expect([found?.definition.name, found?.version, found?.builder?.title]).toEqual([name, version, builder]);
  });

  it("has a real image above for every add-on", () => {
    expect(new Set(IMAGES.map(([, name]) => name))).toEqual(new Set(BUNDLED_ADDONS.map(({ name }) => name)));
  });

  it.each([
    "quay.io/cilium/cilium-envoy:v1.37.5",
    "rancher/mirrored-cilium-cilium-envoy:v1.37.5",
    "quay.io/cilium/hubble-ui:v0.13.2",
    "quay.io/cilium/certgen:v0.2.4",
    "quay.io/cilium/operator-generic:v1.18.3",
    "quay.io/tigera/operator:v1.42.0",
    "docker.io/calico/node-driver-registrar:v3.30.2",
    "docker.io/library/node:22.1.0",
    "ghcr.io/flannel-io/flannel-cni-plugin:v1.9.0-flannel1",
    `${ECR}/amazon/aws-network-policy-agent:v1.4.0-eksbuild.1`,
    `${ECR}/amazon-k8s-cni-init:v1.23.0`,
    "registry.k8s.io/ingress-nginx/kube-webhook-certgen:v1.6.3",
    "nginx/nginx-ingress:5.1.1",
    "quay.io/metallb/controller:v0.15.2",
    "controller:v1.13.3",
    "docker.io/istio/proxyv2:1.24.0",
    "example.com/release/pilot:1.2.0",
    "ghcr.io/fluxcd/helm-controller:v1.4.0",
    "public.ecr.aws/docker/library/redis:7.2.7-alpine",
    "ghcr.io/dexidp/dex:v2.43.0",
    "quay.io/ceph/ceph:v20.2.0",
    "longhornio/longhorn-engine:v1.7.3",
    "public.ecr.aws/csi-components/csi-provisioner:v5.3.0-eksbuild.3",
    "registry.k8s.io/cpa/cluster-proportional-autoscaler:v1.9.0",
    "quay.io/jetstack/cert-manager-webhook:v1.19.1",
    "reg.kyverno.io/kyverno/kyverno-cli:v1.16.1",
    "ghcr.io/kedacore/keda-metrics-apiserver:2.19.0",
    "example.com/notcilium/cilium:v1.18.3",
    "example.com/my-coredns:1.0.0",
    "example.com/coredns/exporter:1.0.0",
    "",
  ])("%s is none", (image) => {
    expect(recognise(image)).toBeNull();
  });

  it.each([
    "quay.io/cilium/cilium:latest",
    "quay.io/cilium/cilium",
    "localhost:5000/cilium/cilium",
    `quay.io/cilium/cilium@${DIGEST}`,
    "quay.io/cilium/cilium:1234abc",
    "ghcr.io/fluxcd/source-controller:v0.36.1",
  ])("%s has no version", (image) => {
    expect(recognise(image)).toMatchObject({ version: null, parts: null });
  });

  it("applies no range of Karpenter for AWS to the one for Azure", () => {
    const found = recognise("mcr.microsoft.com/aks/karpenter/controller:1.6.5");
    expect(found?.definition).toMatchObject({ name: "karpenter", releases: [] });
  });
});
