import { controlPlaneSkew } from "./control-plane-skew";
import { kubeProxySkew } from "./kube-proxy-skew";
import { kubeletSkew } from "./kubelet-skew";
import { poolDrift } from "./pool-drift";
import type { Rule } from "./rule";
import { versionUnreadable } from "./version-unreadable";

/** Every rule, in the order in which results list them. */
export const RULES: readonly Rule[] = [kubeletSkew, kubeProxySkew, controlPlaneSkew, versionUnreadable, poolDrift];
