import { type KubernetesVersion, type Minor, parseKubernetesVersion } from "@/lib/core/versions/kubernetes";

/** What `/version` said, or what a person typed in its place. */
export interface ReportedVersion {
  readonly gitVersion: string;
  readonly emulationMinor?: string;
  readonly minCompatibilityMinor?: string;
}

export interface ServerVersion {
  readonly binary: KubernetesVersion;
  readonly emulation: Minor | null;
  readonly minCompatibility: Minor | null;
  /** The user gave this version as a guess, without knowing the real one. */
  readonly assumed: boolean;
}

const ASSUMED = " (assumed)";

export function parseServerVersion(reported: ReportedVersion): ServerVersion {
  const minorOf = (text: string | undefined): Minor | null => Number.parseInt(text ?? "", 10) || null;
  return {
    binary: parseKubernetesVersion(reported.gitVersion),
    emulation: minorOf(reported.emulationMinor),
    minCompatibility: minorOf(reported.minCompatibilityMinor),
    assumed: reported.gitVersion.endsWith(ASSUMED),
  };
}

/** Marks a version as assumed. The mark is part of its text, so that every export shows it and a CSV preserves it. */
export function asAssumed({ gitVersion }: ReportedVersion): ReportedVersion {
  return { gitVersion: gitVersion + ASSUMED };
}
