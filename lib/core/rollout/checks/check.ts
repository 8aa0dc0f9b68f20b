import type { Capture } from "@/lib/core/evidence/capture";
import type { Cluster } from "@/lib/core/model/cluster";
import type { Catalogue } from "@/lib/core/reference/addons/catalogue";
import type { Baseline } from "../baseline";
import type { Target } from "../target";

/** All that the checks of a finished upgrade look at. */
export interface Scene {
  readonly cluster: Cluster;
  readonly capture: Capture;
  readonly target: Target;
  readonly baseline: Baseline | null;
  readonly catalogue: Catalogue;
}

/** Something that is proved wrong, or that the evidence leaves open. */
export interface Issue {
  readonly state: "failed" | "unknown";
  /** The pool, workload or add-on by whose name a person can accept it. Null if it cannot be accepted. */
  readonly subject: string | null;
  readonly message: string;
}

/** One part of the definition of a finished upgrade. */
export interface Check {
  readonly id: string;
  readonly title: string;
  /** What a headline says when it fails. */
  readonly failure: string;
  /** `passed` says what holds if there is no issue. Null means that the check does not apply. */
  run(scene: Scene): { readonly issues: readonly Issue[]; readonly passed: string } | null;
}

export function failed(message: string, subject: string | null = null): Issue {
  return { state: "failed", subject, message };
}

export function unknown(message: string, subject: string | null = null): Issue {
  return { state: "unknown", subject, message };
}

/** An open issue for each reason that there is. */
export function lacking(...reasons: readonly (string | null | undefined)[]): Issue[] {
  return reasons.flatMap((reason) => (reason ? [unknown(reason)] : []));
}
