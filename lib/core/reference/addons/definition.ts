import type { Minor } from "@/lib/core/versions/kubernetes";
import type { Triple } from "@/lib/core/versions/version";
import { tripleOf } from "../triple";
import type { Day } from "../types";

/** All that is known about one add-on. */
export interface AddonDefinition {
  /** As the API, the metrics and waivers name it: "cert-manager". */
  readonly name: string;
  readonly title: string;
  /** The last path segments of its main image, whatever the registry. */
  readonly images: readonly string[];
  /** Where its makers publish the ranges. */
  readonly source: string | null;
  /** The day on which the source was read. Null for an add-on that the settings declare. */
  readonly asOf: Day | null;
  /**
   * The newest Kubernetes minor that the source could have listed on that day. Null if the source will never list a
   * later one.
   */
  readonly reviewedThrough: Minor | null;
  /**
   * What its makers claim for the minors in a range. The add-on may still work outside the range, unless the release
   * has `failsAbove`.
   */
  readonly claim: "tested" | "supported" | "advised";
  /** Oldest first. Each entry applies until the next. Empty when its makers publish no range. */
  readonly releases: readonly AddonRelease[];
  /**
   * Extends the last entry of `releases` up to this series, such as "1.15". By default that entry covers only its own
   * series.
   */
  readonly newestSeries?: string;
  /** Release 1.N is made for Kubernetes 1.N alone. */
  readonly followsKubernetes?: boolean;
  /** Its makers say that it must be upgraded one minor at a time. */
  readonly stepwise?: boolean;
  /** The add-on replaces nodes, as Karpenter does, so the upgrade itself depends on it. */
  readonly replacesNodes?: boolean;
  /**
   * An environment variable that lifts the `failsAbove` of its releases. Pods with the `exemptLabel` need not set it:
   * they share the image, but run other programs.
   */
  readonly limitLiftedBy?: { readonly variable: string; readonly exemptLabel: string };
  readonly dropsVersion?: DroppedVersion;
  readonly retired?: { readonly on: Day; readonly advice: string };
  /** The provider whose own product this is, so that the ranges hold for that provider's builds too. */
  readonly publisher?: string;
  /** The platforms that install it in kube-system from its ordinary image, and upgrade it themselves. */
  readonly bundledBy?: readonly string[];
  /** Other workloads run this image as a sidecar, so it counts only where it is a pod's main container. */
  readonly alsoSidecar?: boolean;
  /** Forks that share the image's name but have their own version numbers, so that no range applies to them. */
  readonly otherNumbering?: readonly string[];
  /**
   * Turns an image's tag into the add-on's version, where the two differ. If the tag does not match, the version is
   * unknown.
   */
  readonly versionInTag?: { readonly pattern: RegExp; readonly replacement: string };
}

export interface AddonRelease {
  /** The first version that this describes: "1.18", or "1.0.5" where a patch changed the range. */
  readonly since: string;
  readonly parts: Triple;
  readonly min: Minor | null;
  readonly max: Minor | null;
  /** Its makers document that it does not work above `max`. */
  readonly failsAbove?: boolean;
  /** The last day of its support. */
  readonly end?: Day;
  readonly kernel?: KernelMinimum;
  /** The range comes from third parties, and was not found in the makers' own table. */
  readonly unverified?: boolean;
  /** This release is declared in the user's settings. */
  readonly declared?: boolean;
}

/** An API version that a release takes out of the add-on's CustomResourceDefinitions. */
export interface DroppedVersion {
  readonly release: string;
  readonly version: string;
  /** Matches the names of the CustomResourceDefinitions that lose this version. */
  readonly crds: RegExp;
  /** The URL of the makers' guide to the migration. */
  readonly source: string;
}

export interface KernelMinimum {
  readonly linux: string;
  /** The oldest RHEL 8 whose 4.18 kernel counts as equivalent, and the build number of that kernel. */
  readonly rhel8: { readonly release: string; readonly build: number };
  readonly source: string;
}

type Details = Omit<AddonRelease, "since" | "parts" | "min" | "max">;
type Row = readonly [since: string, min: Minor | null, max: Minor | null, details?: Details];

export const FAILS_ABOVE: Details = { failsAbove: true };

export function releases(...rows: Row[]): AddonRelease[] {
  return rows.map(([since, min, max, details]) => ({ since, parts: tripleOf(since), min, max, ...details }));
}
