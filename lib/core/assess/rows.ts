import { advisoriesOfNode, type NodeAdvisory } from "@/lib/core/addons/node-advisories";
import { type PatchLag, patchLagOf } from "@/lib/core/addons/patch-lag";
import { append } from "@/lib/core/common/collections";
import type { Cluster } from "@/lib/core/model/cluster";
import type { Finding, Severity } from "@/lib/core/model/finding";
import { type KubeProxy, verifiedMinor } from "@/lib/core/model/kube-proxy";
import type { ClusterNode } from "@/lib/core/model/node";
import { maxSkewOf, type Skew, type SkewWindow, skewOf } from "@/lib/core/model/skew";
import { type Traits, traitsOf } from "@/lib/core/model/traits";
import type { Minor } from "@/lib/core/versions/kubernetes";
import type { Criteria } from "./criteria";

/**
 * What a node runs and how it is judged today. Identical nodes share one profile, so thousands of nodes have only a few
 * hundred.
 */
export interface Profile {
  readonly cluster: string;
  readonly traits: Traits;
  readonly kubeProxy: KubeProxy;
  /** The oldest API server's minor. */
  readonly controlPlane: Minor | null;
  /** The kubelet's skew from the control plane. */
  readonly skew: Skew;
  /** Whether the kubelet and the kube-proxy keep to the skew policy. Waiving or skipping a rule does not change it. */
  readonly policy: "within" | "outside" | "unknown" | "virtual";
  readonly minorsBehind: number | null;
  readonly patchLag: PatchLag | null;
  /** Verified advisories first, and then by rating, worst first. */
  readonly advisories: readonly NodeAdvisory[];
  /** Worst first. */
  readonly findings: readonly Finding[];
  /** The worst severity among the findings that are not waived. */
  readonly worst: Severity | null;
  /** The criteria that the node was judged by. A query needs them to compare ages and advisories. */
  readonly criteria: Pick<Criteria, "today" | "advisories">;
}

/** A node as judged today. */
export interface Row extends Profile {
  readonly node: ClusterNode;
  /** Shared with rows that are alike. */
  readonly profile: Profile;
}

const NO_FINDINGS: readonly Finding[] = [];
/** Caps the search for a profile to share. It would take quadratic time if every node had a different kube-proxy. */
const MOST_SHARED_PER_TRAITS = 32;

/** Returns a function that makes a node's row. Alike nodes share one profile. */
export function rowMakerFor(
  clusterName: string,
  cluster: Cluster,
  findingsByNode: ReadonlyMap<ClusterNode, readonly Finding[]>,
  criteria: Criteria,
): (node: ClusterNode) => Row {
  const profiles = new Map<Traits, Profile[]>();
  return (node) => {
    const traits = traitsOf(node);
    const kubeProxy = cluster.kubeProxyOf(node);
    const findings = findingsByNode.get(node) ?? NO_FINDINGS;
    const candidates = profiles.get(traits) ?? [];
    let profile = candidates.find((known) => fits(known, kubeProxy, findings));
    if (!profile) {
      const patchLag = node.virtual ? null : patchLagOf(node.kubelet, criteria.lifecycle);
      const advisories = advisoriesOfNode({ traits, kubeProxy, today: criteria.today }, criteria.advisories);
      profile = profileOf(
        { cluster: clusterName, traits, kubeProxy, findings, patchLag, advisories, criteria },
        cluster.window,
      );
      if (candidates.length < MOST_SHARED_PER_TRAITS) append(profiles, traits, profile);
    }
    return rowOf(node, profile);
  };
}

function fits(profile: Profile, { source, version, comesWithNode }: KubeProxy, findings: readonly Finding[]): boolean {
  return (
    profile.kubeProxy.source === source &&
    profile.kubeProxy.version.raw === version.raw &&
    profile.kubeProxy.comesWithNode === comesWithNode &&
    profile.findings.length === findings.length &&
    profile.findings.every((finding, index) => finding === findings[index])
  );
}

function profileOf(
  {
    cluster,
    traits,
    kubeProxy,
    findings,
    patchLag,
    advisories,
    criteria,
  }: Omit<Profile, "controlPlane" | "skew" | "policy" | "minorsBehind" | "worst">,
  window: SkewWindow | null,
): Profile {
  const minor = traits.virtual ? null : traits.kubeletMinor;
  const skew = skewOf(minor, window);
  return {
    cluster,
    traits,
    kubeProxy,
    controlPlane: window?.ceiling ?? null,
    skew,
    policy: policyOf(traits, skew, verifiedMinor(kubeProxy), window),
    minorsBehind: minor === null || window === null ? null : window.ceiling - minor,
    patchLag,
    advisories,
    findings,
    worst: findings.find((finding) => !finding.waiver)?.severity ?? null,
    criteria,
  };
}

function policyOf(
  { virtual, kubeletMinor }: Traits,
  skew: Skew,
  proxy: Minor | null,
  window: SkewWindow | null,
): Profile["policy"] {
  if (virtual) return "virtual";
  const tooFarApart = proxy !== null && kubeletMinor !== null && Math.abs(proxy - kubeletMinor) > maxSkewOf(proxy);
  if (isOutside(skew) || isOutside(skewOf(proxy, window)) || tooFarApart) return "outside";
  return skew === "unknown" ? "unknown" : "within";
}

function isOutside(skew: Skew): boolean {
  return skew === "too-old" || skew === "too-new";
}

/** Every field is listed, since spreading `profile` and adding to it is many times slower in V8. */
function rowOf(node: ClusterNode, profile: Profile): Row {
  const {
    cluster,
    traits,
    kubeProxy,
    controlPlane,
    skew,
    policy,
    minorsBehind,
    patchLag,
    advisories,
    findings,
    worst,
    criteria,
  } = profile;
  return {
    cluster,
    traits,
    kubeProxy,
    controlPlane,
    skew,
    policy,
    minorsBehind,
    patchLag,
    advisories,
    findings,
    worst,
    criteria,
    node,
    profile,
  };
}

/** Info alone does not flag a node. */
export function isFlagged({ worst }: Profile): boolean {
  return worst !== null && worst !== "info";
}

export function isOutOfSkew({ policy }: Profile): boolean {
  return policy === "outside";
}
