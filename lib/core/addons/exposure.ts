// Which advisories a node's kubelet and runtime are below the upstream fix of.
import { isPresent, oncePer } from "@/lib/core/common/collections";
import type { Rating } from "@/lib/core/common/rating";
import { type ClusterNode, isWindows } from "@/lib/core/model/node";
import type { Advisory, Component } from "@/lib/core/reference/advisories/advisory";
import { advisoriesOf, type Build, nearestFix, worstFirst } from "@/lib/core/reference/advisories/match";
import { ADVISORIES_AS_OF } from "@/lib/core/reference/advisories/table";
import { statesPatch } from "@/lib/core/reference/triple";
import type { RuntimeVersion } from "@/lib/core/versions/runtime";
import type { Version } from "@/lib/core/versions/version";

/** To be shown wherever a node's advisories are. */
export const ADVISORY_CAVEAT = `The advisories are as of ${ADVISORIES_AS_OF}. A vendor's build may hold a backport of a fix. Nodes do not report the fixes in runc or the kernel, so those cannot be seen.`;

export interface Exposure extends Build {
  /** The verified first, then the worst. Empty for a version that has every fix. */
  readonly advisories: readonly Advisory[];
}

/** Null for a version that does not state its patch. */
export function exposureOf(component: Component, version: Version, windows: boolean): Exposure | null {
  if (!version.parts || !statesPatch(version)) return null;
  const build: Build = { component, version: version.parts, windows };
  return { ...build, advisories: advisoriesOf(build) };
}

// Nodes share their parsed versions, so each version is looked up once however many nodes run it.
const ofKubelet = oncePer((version: Version) => ({
  linux: exposureOf("kubelet", version, false),
  windows: exposureOf("kubelet", version, true),
}));

export function kubeletExposure(node: ClusterNode): Exposure | null {
  return ofKubelet(node.kubelet)[isWindows(node) ? "windows" : "linux"];
}

/** Null too for a runtime that the table does not cover. No advisory of a runtime is for Windows alone. */
export const runtimeExposure = oncePer((runtime: RuntimeVersion): Exposure | null =>
  isCovered(runtime.name) ? exposureOf(runtime.name, runtime, false) : null,
);

export function isCovered(runtime: string | null): runtime is "containerd" | "cri-o" {
  return runtime === "containerd" || runtime === "cri-o";
}

function exposuresOf(node: ClusterNode): Exposure[] {
  return node.virtual ? [] : [kubeletExposure(node), runtimeExposure(node.runtime)].filter(isPresent);
}

/** Those of its kubelet and its runtime together: the verified first, then the worst. */
export function advisoriesOfNode(node: ClusterNode): Advisory[] {
  return exposuresOf(node)
    .flatMap(({ advisories }) => advisories)
    .sort(worstFirst);
}

/** One advisory, as a page shows it for one node. */
export interface AdvisoryDetail {
  readonly id: string;
  readonly url: string;
  readonly component: Component;
  readonly rating: Rating;
  readonly summary: string;
  readonly verified: boolean;
  /** The nearest version with the fix, which is on a later branch if the node's own got none. */
  readonly fixedIn: string | null;
}

export function advisoryDetailsOf(node: ClusterNode): AdvisoryDetail[] {
  return exposuresOf(node)
    .flatMap(({ advisories, version }) => advisories.map((advisory) => ({ advisory, version })))
    .sort((a, b) => worstFirst(a.advisory, b.advisory))
    .map(({ advisory, version }) => {
      const { id, url, component, rating, summary, verified } = advisory;
      const fixedIn = nearestFix(advisory, version)?.join(".") ?? null;
      return { id, url, component, rating, summary, verified, fixedIn };
    });
}
