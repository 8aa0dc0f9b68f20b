import { unique } from "@/lib/core/common/collections";
import { listOf, plural } from "@/lib/core/common/text";
import type { Side } from "@/lib/core/diff/side";
import type { Capture } from "@/lib/core/evidence/capture";
import type { Cluster } from "@/lib/core/model/cluster";
import { type ClusterNode, poolOrRole } from "@/lib/core/model/node";
import type { Catalogue } from "@/lib/core/reference/addons/catalogue";
import type { Shortfall } from "../baseline";
import type { RollStandings } from "../roll";
import type { Target } from "../target";

/** The input of the checks that decide whether an upgrade is finished. */
export interface CheckInput {
  readonly cluster: Cluster;
  readonly capture: Capture;
  /** Null for a roll that asks for no version. */
  readonly target: Target | null;
  readonly baseline: Side | null;
  /** The cluster now, in the baseline's form. */
  readonly after: Side;
  readonly shortfalls: readonly Shortfall[];
  readonly rolledPools: readonly string[];
  readonly rollStandings: RollStandings;
  readonly catalogue: Catalogue;
}

/** A problem that a check found ("failed"), or could not rule out ("unknown"). */
export interface Issue {
  readonly state: "failed" | "unknown";
  /** The name of the pool, workload or add-on, as --accept takes it. Null if the issue cannot be accepted. */
  readonly subject: string | null;
  /** How many nodes or ready pods the subject has. */
  readonly remaining: number | null;
  readonly message: string;
}

/** One part of the definition of a finished upgrade. */
export interface Check {
  readonly id: string;
  readonly title: string;
  /** The phrase for the headline when this check fails. */
  readonly failure: string;
  /** Whether the check applies to the upgrade that was asked about. By default it does. */
  appliesTo?(input: CheckInput): boolean;
  /**
   * `passed` is the sentence to show if there is no issue. The result is null if the check needs a baseline and has
   * none.
   */
  run(input: CheckInput): { readonly issues: readonly Issue[]; readonly passed: string } | null;
}

/** What an issue is about, with its nodes or ready pods. */
interface Subject {
  readonly name: string;
  readonly ready: number;
}

export function failed(message: string, subject?: Subject): Issue {
  return { state: "failed", subject: subject?.name ?? null, remaining: subject?.ready ?? null, message };
}

export function unknown(message: string, subject?: Subject): Issue {
  return { ...failed(message, subject), state: "unknown" };
}

/** Turns each reason for missing evidence into an issue whose outcome is unknown. */
export function lacking(...reasons: readonly (string | null | undefined)[]): Issue[] {
  return reasons.flatMap((reason) => (reason ? [unknown(reason)] : []));
}

const MOST_NAMED = 3;

/** Names the nodes if there are few, and otherwise their pools. */
export function named(nodes: readonly ClusterNode[]): string {
  return nodes.length > MOST_NAMED
    ? `in ${listOf(unique(nodes.map(poolOrRole)))}`
    : listOf(nodes.map(({ name }) => name));
}

/** One issue for all the nodes that are in this state, if any is. */
export function nodeIssues(nodes: readonly ClusterNode[], state: string, issue: typeof failed): Issue[] {
  return nodes.length > 0 ? [issue(`${plural(nodes.length, "node is", "nodes are")} ${state}: ${named(nodes)}.`)] : [];
}
