import { interned } from "@/lib/core/common/interned";
import { leadingTriple, type Version, versionOf } from "./version";

/** A Kubernetes minor release by its number alone: 33 stands for 1.33. */
export type Minor = number;

export interface KubernetesVersion extends Version {
  /** Null unless this is a 1.x version, the only kind that the skew policy covers. */
  readonly minor: Minor | null;
}

export const parseKubernetesVersion: (raw: string) => KubernetesVersion = interned((raw) => {
  const found = leadingTriple(raw);
  // A build without a version stamp calls itself v0.0.0: that is unknown, not ancient.
  const parts = found?.[0] === 0 && found[1] === 0 ? null : found;
  return { ...versionOf(raw, parts), minor: parts?.[0] === 1 ? parts[1] : null };
});

/** The version in an image's tag. For an image with a digest and no tag, `raw` is the digest and `version` is null. */
export const parseImageVersion = interned((image: string): KubernetesVersion => {
  const [reference = "", digest] = image.split("@");
  const tag = reference.slice(reference.lastIndexOf("/") + 1).split(":")[1];
  return parseKubernetesVersion(tag ?? digest ?? "latest");
});

export function isDigest(version: Version): boolean {
  return /^sha\d+:/.test(version.raw);
}

export function formatMinor(minor: Minor): string {
  return `1.${minor}`;
}

export function formatMinorOrNull(minor: Minor | null | undefined): string | null {
  return minor === null || minor === undefined ? null : formatMinor(minor);
}

/** Oldest first, and unknown last. */
export function compareMinors(a: Minor | null, b: Minor | null): number {
  return (a ?? Number.MAX_SAFE_INTEGER) - (b ?? Number.MAX_SAFE_INTEGER);
}
