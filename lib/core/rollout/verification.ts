import type { Assessment } from "@/lib/core/assess/assessment";
import type { ProblemDetail } from "@/lib/core/common/problem";
import { beforeAndAfter, type TableLine } from "@/lib/core/diff/before-and-after";
import type { Side } from "@/lib/core/diff/side";
import { absentPools, type Roll, withAbsentPools } from "@/lib/core/model/roll";
import type { Catalogue } from "@/lib/core/reference/addons/catalogue";
import { formatTargetVersion } from "@/lib/core/versions/target-version";
import { baselineOf, shortfallsOf, withoutScaleDowns } from "./baseline";
import { CHECKS } from "./checks";
import type { Check, CheckInput, Issue } from "./checks/check";
import { askedGoals } from "./goal";
import type { RolloutLog } from "./log";
import { type OutOfService, outOfService } from "./out-of-service";
import { type Progress, progressOf, progressOfNodes } from "./progress";
import { poolsNotIn, rolledPoolsOf, rollStandingsOf } from "./roll";
import { type Outcome, outcomeOf } from "./summary";
import { type AskedVersion, targetOf, wasAtTarget } from "./target";

/**
 * A pool, workload or add-on whose state a person has accepted as intended. It becomes an issue again if it loses more
 * nodes or ready pods.
 */
export interface Acceptance {
  readonly subject: string;
  readonly remaining: number;
}

/** What the user says that the upgrade should achieve, and which issues they accept. */
export interface Expectation {
  readonly version: AskedVersion;
  readonly roll: Roll;
  readonly baseline: Side | null;
  readonly accepted: readonly Acceptance[];
}

export interface CheckResult {
  id: string;
  title: string;
  state: "passed" | "failed" | "unknown" | "skipped";
  /** Why the check passed or did not apply. Empty if it has issues. */
  summary: string;
  issues: Issue[];
  accepted: Issue[];
}

/** Whether an upgrade is finished. The command prints this, and the screen shows it. */
export interface Verification extends Progress, Outcome {
  cluster: string;
  target: string | null;
  /** The pools whose nodes must all be replaced, or have a new kernel, OS or image. */
  roll: string[];
  checkedAt: string;
  baselineAt: string | null;
  checks: CheckResult[];
  outOfService: OutOfService[];
  comparison: TableLine[];
  notices: string[];
  error: ProblemDetail | null;
}

export interface VerificationContext {
  readonly catalogue: Catalogue;
  /** The nodes' changes so far, from which the time left is estimated. */
  readonly log: RolloutLog;
  readonly now: number;
}

/** The assessment should hold `HEALTH_KINDS`. Without them the verdict is never "done". */
export function verificationOf(
  { name, cluster, capture, state, error }: Assessment,
  { version, roll, baseline, accepted }: Expectation,
  { catalogue, log, now }: VerificationContext,
): Verification {
  const target = cluster && targetOf(cluster, version, roll);
  const shown = target?.nodes ?? (version === "current" ? null : version);
  const common = {
    cluster: name,
    target: shown && formatTargetVersion(shown),
    checkedAt: capture?.capturedAt ?? new Date(now).toISOString(),
    baselineAt: baseline?.at ?? null,
    notices: [...(capture?.notices ?? [])],
    error,
  };
  if (!cluster || !capture) return { ...common, ...unchecked("the cluster cannot be read") };
  if (version && !target && roll.length === 0)
    return { ...common, ...unchecked("the cluster shows no version to use as the target") };
  if (baseline?.uid && cluster.uid && baseline.uid !== cluster.uid) {
    return { ...common, ...unchecked("the baseline was taken of another cluster") };
  }

  const after = baselineOf(name, cluster, capture, catalogue);
  const rollStandings = rollStandingsOf(cluster, baseline, roll);
  const rolledPools = rolledPoolsOf(rollStandings, baseline, roll);
  const shortfalls = withoutScaleDowns(shortfallsOf(baseline, after), after, capture);
  const input: CheckInput = {
    cluster,
    capture,
    target,
    baseline,
    after,
    shortfalls,
    rolledPools,
    rollStandings,
    catalogue,
  };
  const asked = CHECKS.filter((check) => check.appliesTo?.(input) ?? true);
  const checks = asked.map((check) => ({ ...resultOf(check, input, accepted), failure: check.failure }));
  const unaccepted = shortfalls.filter(({ pool, now }) => !isAccepted(accepted, pool, now));
  const missing = new Map(unaccepted.map(({ pool, before, now }) => [pool, before - now]));
  const nodes = progressOfNodes(cluster, askedGoals(target, rollStandings));
  const progress = progressOf(nodes, roll.length > 0 ? "kernel" : "kubelet", missing, log.samples, now);
  // Without a baseline, naming a version as the target is taken as saying that there was an upgrade.
  const wasUpgraded = target !== null && (baseline ? !wasAtTarget(baseline, target) : version !== "current");
  const { verdict, summary } =
    state === "stale" ? STALE : outcomeOf(checks, progress, { target: common.target, rolledPools, wasUpgraded });
  const absent = absentPools(poolsNotIn(baseline ? [baseline] : [], roll), cluster);
  return {
    ...common,
    roll: rolledPools,
    verdict,
    summary: withAbsentPools(summary, absent),
    ...progress,
    checks: checks.map(({ failure: _, ...check }) => check),
    outOfService: outOfService(cluster, capture, now, (node) => log.outOfServiceSince(node)),
    comparison: beforeAndAfter(baseline, after, rolledPools),
  };
}

const STALE: Outcome = {
  verdict: "unknown",
  summary: "Unknown: the cluster has stopped answering, and its last data may be out of date.",
};

function unchecked(why: string) {
  const nothing = {
    roll: [],
    pools: [],
    done: 0,
    total: 0,
    estimate: null,
    checks: [],
    outOfService: [],
    comparison: [],
  };
  return { verdict: "unknown" as const, summary: `Unknown: ${why}.`, ...nothing };
}

function isAccepted(accepted: readonly Acceptance[], subject: string | null, remaining: number | null): boolean {
  return accepted.some((each) => each.subject === subject && (remaining ?? 0) >= each.remaining);
}

function resultOf({ id, title, run }: Check, input: CheckInput, acceptances: readonly Acceptance[]): CheckResult {
  const outcome = run(input);
  if (!outcome) {
    return { id, title, state: "skipped", summary: "There is no baseline to compare with.", issues: [], accepted: [] };
  }
  const isExcused = ({ subject, remaining }: Issue): boolean => isAccepted(acceptances, subject, remaining);
  const accepted = outcome.issues.filter(isExcused);
  const open = outcome.issues.filter((issue) => !isExcused(issue));
  const issues = ["failed", "unknown"].flatMap((state) => open.filter((issue) => issue.state === state));
  const passed = accepted.length > 0 ? "Nothing is wrong, apart from what was accepted." : outcome.passed;
  return { id, title, state: issues[0]?.state ?? "passed", summary: issues.length > 0 ? "" : passed, issues, accepted };
}
