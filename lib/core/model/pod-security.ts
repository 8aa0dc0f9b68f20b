// The Pod Security Standards' levels, and how a namespace enforces one.
import type { Minor } from "@/lib/core/versions/kubernetes";
import type { Labels } from "./labels";

export const POD_SECURITY_LEVELS = ["baseline", "restricted"] as const;
export type PodSecurityLevel = (typeof POD_SECURITY_LEVELS)[number];

/**
 * A control that a pod's spec breaks. The standards change between minors, so a violation applies only from `from`
 * until `until`.
 */
export interface Violation {
  /** The control's name, as it appears in the API server's refusal. */
  readonly control: string;
  /** The least strict level that forbids it. */
  readonly level: PodSecurityLevel;
  readonly from?: Minor;
  /** The first minor that allows it again. */
  readonly until?: Minor;
}

export interface Enforcement {
  readonly level: PodSecurityLevel;
  /** The minor in the enforce-version label. Null means "latest", which follows the API server's version. */
  readonly pinnedTo: Minor | null;
}

export const ENFORCE_LABEL = "pod-security.kubernetes.io/enforce";

/**
 * Null if the namespace's labels enforce nothing. Like the API server, it treats an invalid level as "restricted" and
 * an invalid version as "latest".
 */
export function enforcementOf(labels: Labels): Enforcement | null {
  const level = labels[ENFORCE_LABEL];
  if (level === undefined || level === "privileged") return null;
  const pinned = /^v1\.(\d+)$/.exec(labels[`${ENFORCE_LABEL}-version`] ?? "");
  return { level: level === "baseline" ? level : "restricted", pinnedTo: pinned ? Number(pinned[1]) : null };
}

/** The violations for which an API server of this minor refuses a pod. */
export function refusedFor(
  violations: readonly Violation[],
  { level, pinnedTo }: Enforcement,
  server: Minor,
): Violation[] {
  const minor = Math.min(server, pinnedTo ?? server);
  return violations.filter(
    ({ level: mildest, from = 0, until = Number.POSITIVE_INFINITY }) =>
      (mildest === "baseline" || level === "restricted") && from <= minor && minor < until,
  );
}
