import { Problem } from "@/lib/core/common/problem";
import { formatMinor, type KubernetesVersion, type Minor } from "./kubernetes";
import { compareNatural } from "./version";

/** A version to reach, as exact as it was given: a minor, a patch, or a vendor's build of a patch. */
export interface TargetVersion {
  readonly minor: Minor;
  readonly patch: number | null;
  /** The vendor's suffix, with its separator: "-gke.1200", "+k3s1". */
  readonly build: string | null;
}

export interface PatchRelease extends TargetVersion {
  readonly patch: number;
}

/**
 * How a version compares with a target. Only a later minor is "ahead": a later patch or build of the same minor is
 * "reached".
 */
export type Standing = "reached" | "behind" | "ahead" | "unknown";

const VERSION = /^v?1\.(\d{1,2})(?:\.(\d{1,6})([-+][\w.+-]{1,60})?)?$/;
/** A build that is named after a commit is neither older nor newer than another. */
export const COMMIT_BUILD = /[-+][0-9a-f]{7,}$/;

export function readTargetVersion(text: string): TargetVersion | null {
  const [, minor, patch, build] = VERSION.exec(text.trim()) ?? [];
  return minor ? { minor: Number(minor), patch: patch ? Number(patch) : null, build: build ?? null } : null;
}

export function parseTargetVersion(text: string): TargetVersion {
  const version = readTargetVersion(text);
  if (version) return version;
  throw new Problem(
    "bad-target",
    `"${text}" is not a Kubernetes version.`,
    "Give a minor such as 1.34, a patch such as 1.34.3, or a build such as 1.34.3-gke.1200.",
  );
}

export function formatTargetVersion({ minor, patch, build }: TargetVersion): string {
  return `${formatMinor(minor)}${patch === null ? "" : `.${patch}`}${build ?? ""}`;
}

export function standingOf(version: KubernetesVersion, target: TargetVersion): Standing {
  if (version.minor === null) return "unknown";
  if (version.minor !== target.minor) return version.minor < target.minor ? "behind" : "ahead";
  if (target.patch === null) return "reached";
  const { patch, build } = exactVersion(version);
  if (patch === null) return "unknown";
  if (patch !== target.patch) return patch < target.patch ? "behind" : "reached";
  if (target.build === null || target.build === build) return "reached";
  const isLater = areOrderedBuilds(build, target.build) && compareNatural(build ?? "", target.build) > 0;
  return isLater ? "reached" : "behind";
}

/**
 * Like `standingOf`, but ignores the target's build unless both suffixes have the same form. A control plane's images
 * are often tagged differently from kubelets.
 */
export function controlPlaneStanding(version: KubernetesVersion, target: TargetVersion): Standing {
  const comparable = areOrderedBuilds(exactVersion(version).build, target.build);
  return standingOf(version, comparable ? target : { ...target, build: null });
}

/**
 * The minor, patch and build that a version states. The patch is null if the text has none, as when a user typed
 * "1.33".
 */
export function exactVersion({ raw, minor, parts }: KubernetesVersion): TargetVersion {
  const patch = /^v?\d+\.\d+\.\d/.test(raw.trim()) ? (parts?.[2] ?? null) : null;
  return readTargetVersion(raw) ?? { minor: minor ?? 0, patch, build: null };
}

/**
 * Whether two build suffixes differ only in their numbers, as "-gke.900" and "-gke.1200" do, and so can be compared.
 */
export function areOrderedBuilds(a: string | null, b: string | null): boolean {
  if (a === null || b === null || COMMIT_BUILD.test(a) || COMMIT_BUILD.test(b)) return false;
  return a.replace(/\d+/g, "0") === b.replace(/\d+/g, "0");
}
