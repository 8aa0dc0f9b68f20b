// Finds the bundled advisories whose upstream fix a build of the kubelet, the API server or a runtime lacks.
import { isPresent, oncePer } from "@/lib/core/common/collections";
import type { Traits } from "@/lib/core/model/traits";
import type { Advisory, Component } from "@/lib/core/reference/advisories/advisory";
import { advisoriesOf, type Build } from "@/lib/core/reference/advisories/match";
import { ADVISORIES_AS_OF } from "@/lib/core/reference/advisories/table";
import { statesPatch } from "@/lib/core/reference/triple";
import { parseKubernetesVersion } from "@/lib/core/versions/kubernetes";
import { parseRuntimeVersion, type RuntimeVersion } from "@/lib/core/versions/runtime";
import type { Version } from "@/lib/core/versions/version";

/** Show this caveat wherever a node's advisories are listed. */
export const ADVISORY_CAVEAT = `The bundled advisories are as of ${ADVISORIES_AS_OF}, and a vendor's build may hold a backport of a fix. Advisories of the kernel and runc show only if your settings declare them.`;

export interface JudgedBuild extends Build {
  /** Verified advisories first, and then by rating, worst first. Empty for a version that has every fix. */
  readonly advisories: readonly Advisory[];
}

/** Null for a version that does not state its patch. */
export function judgedBuild(component: Component, version: Version, windows: boolean): JudgedBuild | null {
  if (!version.parts || !statesPatch(version)) return null;
  const build: Build = { component, version: version.parts, windows };
  return { ...build, advisories: advisoriesOf(build) };
}

// Nodes share their parsed versions, so each version is looked up once however many nodes run it.
const ofKubelet = oncePer((version: Version) => ({
  linux: judgedBuild("kubelet", version, false),
  windows: judgedBuild("kubelet", version, true),
}));

export function judgedKubelet(version: Version, windows: boolean): JudgedBuild | null {
  return ofKubelet(version)[windows ? "windows" : "linux"];
}

/**
 * Also null for a runtime that the advisories do not cover. No runtime advisory is for Windows alone, so the OS is
 * ignored.
 */
export const judgedRuntime = oncePer((runtime: RuntimeVersion): JudgedBuild | null =>
  isCovered(runtime.name) ? judgedBuild(runtime.name, runtime, false) : null,
);

export function isCovered(runtime: string | null): runtime is "containerd" | "cri-o" {
  return runtime === "containerd" || runtime === "cri-o";
}

export function judgedBuildsOf({ virtual, kubelet, runtime, windows }: Traits): JudgedBuild[] {
  if (virtual) return [];
  return [judgedKubelet(parseKubernetesVersion(kubelet), windows), judgedRuntime(parseRuntimeVersion(runtime))].filter(
    isPresent,
  );
}
