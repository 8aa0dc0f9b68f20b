// What verify's flags, or its route's parameters, ask of a cluster.
import type { Assessment } from "@/lib/core/assess/assessment";
import { Problem } from "@/lib/core/common/problem";
import type { Side } from "@/lib/core/diff/side";
import type { Cluster } from "@/lib/core/model/cluster";
import { type Roll, refuseUnknownPools } from "@/lib/core/model/roll";
import { parseTargetVersion } from "@/lib/core/versions/target-version";
import { impliedRoll, poolsNotIn } from "./roll";
import { type AskedVersion, targetOf, wasAtTarget } from "./target";
import {
  type Acceptance,
  type Expectation,
  type Verification,
  type VerificationContext,
  verificationOf,
} from "./verification";

const ROLL_IMPLIED =
  "The baseline was at the target already, so this is judged as an image roll. Name its pools with --roll, or give a version as the target to check only versions and health.";

export function parseAskedVersion(text: string): AskedVersion {
  return text === "current" ? text : parseTargetVersion(text);
}

export function parseAcceptance(text: string): Acceptance {
  const [, subject, count = "0"] = /^([^=]*)(?:=(\d+))?$/.exec(text) ?? [];
  if (subject !== undefined) return { subject, remaining: Number(count) };
  throw new Problem(
    "bad-usage",
    `--accept: "${text}" does not end in a number.`,
    "Give NAME or NAME=COUNT, such as shop/web=2.",
  );
}

/** Refuses an unknown pool name. Baselines are searched too, since a pool may have no nodes left today. */
export function refusePoolsNeverSeen(
  roll: Roll,
  clusters: readonly (Cluster | null)[],
  baselines: readonly Side[],
): void {
  refuseUnknownPools(poolsNotIn(baselines, roll), clusters);
}

/** If the target is "current" and the baseline was already at that version, the user can only mean an image roll. */
export function verifyAsAsked(assessment: Assessment, asked: Expectation, context: VerificationContext): Verification {
  const { cluster } = assessment;
  const { baseline, version, roll } = asked;
  const target = cluster && version === "current" && roll.length === 0 ? targetOf(cluster, "current") : null;
  if (!baseline || !cluster || !target || !wasAtTarget(baseline, target)) {
    return verificationOf(assessment, asked, context);
  }
  // Ask only for the minor. A new image often brings a newer kubelet patch, which the other pools need not have.
  const minor = { minor: target.nodes.minor, patch: null, build: null };
  const result = verificationOf(
    assessment,
    { ...asked, version: minor, roll: impliedRoll(cluster, baseline) },
    context,
  );
  return { ...result, notices: [...result.notices, ROLL_IMPLIED] };
}
