/**
 * The title of each rule when it has passed. These are kept apart from the rules, so that the page need not load the
 * rules.
 */
export const CHECK_TITLES: Readonly<Record<string, string>> = {
  "kubelet-skew": "Kubelets are within skew",
  "kube-proxy-skew": "kube-proxy is within skew",
  "control-plane-skew": "The control plane is in step",
  "version-unreadable": "Every version is readable",
  "pool-drift": "Each pool's nodes are alike",
  "kubernetes-eol": "Kubernetes is in support",
  "os-eol": "Operating systems are in support",
  "runtime-eol": "Runtimes are in support",
  "release-unknown": "The target is a known release",
  "cgroup-v1": "cgroup v1 is no obstacle",
  "kernel-minimum": "Kernels are new enough",
  "node-image": "Node images are still offered",
  "node-not-ready": "Nodes are Ready and schedulable",
  "platform-health": "The platform is ready to upgrade",
  "platform-limit": "The platform allows each step",
  "runtime-compat": "Runtimes are compatible",
  standard: "Nodes meet your standards",
  "daemonset-coverage": "DaemonSets cover their nodes",
  "drain-blocked": "PodDisruptionBudgets allow the drains",
  "drain-caution": "No drain needs special care",
  "drain-stranded": "Evicted pods can be scheduled",
  "pool-held": "Karpenter's pools can roll",
  "apiservice-unavailable": "Aggregated APIs are available",
  "pod-refused": "Evicted pods are admitted again",
  "policy-refused": "Admission policies allow the drains",
  "webhook-unavailable": "Webhooks are reachable",
  "removed-api": "No removed API is seen in use",
  "removed-setting": "No removed setting is seen in use",
  "addon-compat": "Add-ons are within their ranges",
  "addon-eol": "Add-ons are in support",
  "crd-stored-version": "Stored versions allow add-on upgrades",
  "known-vulnerability": "No known advisory applies",
  "input-incomplete": "No node appears to be missing",
};

export function checkTitle(rule: string): string {
  return CHECK_TITLES[rule] ?? rule;
}
