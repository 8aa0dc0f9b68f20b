import type { Assessment } from "@/lib/core/assess/assessment";
import type { ProblemDetail } from "@/lib/core/common/problem";
import { formatNumber, listOf, plural } from "@/lib/core/common/text";
import type { Catalogue } from "@/lib/core/reference/addons/catalogue";
import { type Baseline, baselineOf, shortfallsOf } from "./baseline";
import { CHECKS } from "./checks";
import type { Check, Issue, Scene } from "./checks/check";
import { type Compared, comparisonOf } from "./comparison";
import type { RolloutLog } from "./log";
import { type OutOfService, outOfService } from "./out-of-service";
import { type Progress, progressOf, stagesOf } from "./progress";
import { type Aim, formatAim, targetOf } from "./target";

/** What a person has said about an upgrade. */
export interface Expectation {
  /** Null follows the control plane. */
  readonly aim: Aim | null;
  readonly baseline: Baseline | null;
  /** Pools, workloads and add-ons that are as they are on purpose. */
  readonly accepted: readonly string[];
}

export interface CheckResult {
  id: string;
  title: string;
  state: "passed" | "failed" | "unknown" | "skipped";
  /** What holds, or why it did not apply. Empty where there are issues to tell instead. */
  summary: string;
  issues: Issue[];
  accepted: Issue[];
}

/** Whether an upgrade is finished. The command prints this, and the screen shows it. */
export interface Verification extends Progress {
  cluster: string;
  target: string | null;
  verdict: "done" | "not-done" | "unknown";
  summary: string;
  checkedAt: string;
  baselineAt: string | null;
  checks: CheckResult[];
  outOfService: OutOfService[];
  comparison: Compared[];
  notices: string[];
  error: ProblemDetail | null;
}

export interface Circumstances {
  readonly catalogue: Catalogue;
  /** What has been seen of the cluster's nodes so far, for the pace. */
  readonly log: RolloutLog;
  readonly now: number;
}

/** The assessment should hold `HEALTH_KINDS`. Without them the verdict is never "done". */
export function verificationOf(
  { name, cluster, capture, state, error }: Assessment,
  { aim, baseline, accepted }: Expectation,
  { catalogue, log, now }: Circumstances,
): Verification {
  const target = cluster && targetOf(cluster, aim);
  const shownAim = target?.nodes ?? aim;
  const title = shownAim && formatAim(shownAim);
  const common = {
    cluster: name,
    target: title,
    checkedAt: capture?.capturedAt ?? new Date(now).toISOString(),
    baselineAt: baseline?.takenAt ?? null,
    notices: [...(capture?.notices ?? [])],
    error,
  };
  if (!cluster || !capture || !target) {
    const summary = `Unknown: ${cluster ? "the cluster shows no version to aim for" : "the cluster cannot be read"}.`;
    const nothing = { pools: [], done: 0, total: 0, estimate: null, checks: [], outOfService: [], comparison: [] };
    return { ...common, verdict: "unknown", summary, ...nothing };
  }

  const scene: Scene = { cluster, capture, target, baseline, catalogue };
  const checks = CHECKS.map((check) => resultOf(check, scene, accepted));
  const after = baselineOf(cluster, capture, catalogue);
  const shortfalls = shortfallsOf(baseline?.pools ?? [], after.pools, accepted);
  const progress = progressOf(stagesOf(cluster, "kubelet", target), "kubelet", shortfalls, log.samples, now);
  return {
    ...common,
    ...judge(checks, progress, formatAim(target.nodes), state === "stale"),
    ...progress,
    checks,
    outOfService: outOfService(cluster, capture, now, (node) => log.outOfServiceSince(node)),
    comparison: comparisonOf(baseline, after),
  };
}

function resultOf({ id, title, run }: Check, scene: Scene, names: readonly string[]): CheckResult {
  const outcome = run(scene);
  if (!outcome)
    return { id, title, state: "skipped", summary: "There is no baseline to compare with.", issues: [], accepted: [] };
  const isAccepted = ({ subject }: Issue): boolean => subject !== null && names.includes(subject);
  const accepted = outcome.issues.filter(isAccepted);
  const open = outcome.issues.filter((issue) => !isAccepted(issue));
  const issues = ["failed", "unknown"].flatMap((state) => open.filter((issue) => issue.state === state));
  const passed = accepted.length > 0 ? "Nothing is wrong but what was accepted." : outcome.passed;
  return { id, title, state: issues[0]?.state ?? "passed", summary: issues.length > 0 ? "" : passed, issues, accepted };
}

function judge(
  checks: readonly CheckResult[],
  { done, total }: Progress,
  target: string,
  isStale: boolean,
): Pick<Verification, "verdict" | "summary"> {
  if (isStale) {
    return {
      verdict: "unknown",
      summary: "Unknown: the cluster has stopped answering, and its last data may be out of date.",
    };
  }
  const inState = (state: CheckResult["state"]): Check[] => CHECKS.filter((_, index) => checks[index]?.state === state);
  const count = `${formatNumber(done)} of ${plural(total, "node")} ${done === 1 || total === 1 ? "is" : "are"} in service at ${target}`;
  const failures = inState("failed");
  if (failures.length > 0) {
    const others = failures.filter(({ id }) => id !== "nodes").map(({ failure }) => failure);
    const rest = others.length > 0 ? `${done === total ? ", but" : ";"} ${listOf(others, CHECKS.length)}` : "";
    return { verdict: "not-done", summary: `Not finished: ${count}${rest}.` };
  }
  const open = inState("unknown").map(({ title }) => title.toLowerCase());
  if (open.length > 0) {
    return {
      verdict: "unknown",
      summary: `Unknown: ${count}, but the ${listOf(open, CHECKS.length)} could not be confirmed.`,
    };
  }
  const accepted = checks.reduce((sum, check) => sum + check.accepted.length, 0);
  const caveat = accepted > 0 ? `, with ${plural(accepted, "issue")} accepted` : "";
  return { verdict: "done", summary: `Finished: the cluster is at ${target} and healthy${caveat}.` };
}
