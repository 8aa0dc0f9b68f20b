import { unique } from "@/lib/core/common/collections";
import { onlyKinds } from "@/lib/core/evidence/capture";
import { INVENTORY_KINDS } from "@/lib/core/evidence/registry";
import { RULES } from "@/lib/core/rules/registry";
import { formatMinorOrNull } from "@/lib/core/versions/kubernetes";
import type { Assessment } from "./assessment";
import type { Criteria } from "./criteria";
import { examine, type Question } from "./examine";
import { ownerLookup } from "./owners";
import type { FindingRecord, Verdict } from "./schema";

export const NEXT_MINOR: Question = { target: "next", nodesOnly: false };

/** The part of a cluster's readiness that the fleet's plan and the metrics show. */
export interface BriefVerdict {
  readonly target: string | null;
  readonly verdict: Verdict;
  readonly summary: string;
  /** The findings that are not waived. */
  readonly findings: readonly Pick<FindingRecord, "id" | "rule" | "severity" | "title" | "owners">[];
  /** The ids of the rules that could not run in full. */
  readonly unchecked: readonly string[];
  /** When its pods and budgets were read. */
  readonly judgedAt: string | null;
}

/** Null for a cluster that has not been read. */
export function nextVerdictOf(assessment: Assessment, criteria: Criteria): BriefVerdict | null {
  const { cluster, capture } = assessment;
  if (!cluster || !capture) return null;
  const { target, judgement, results } = examine({ ...assessment, cluster, capture }, NEXT_MINOR, criteria);
  const counted = results.flatMap(({ findings }) => findings).filter(({ waiver }) => !waiver);
  const ownersOf = ownerLookup(capture, criteria.ownerLabels);
  return {
    target: formatMinorOrNull(target),
    verdict: judgement.verdict,
    summary: judgement.summary,
    findings: counted.map((finding) => {
      const { id, rule, severity, title } = finding;
      return { id, rule, severity, title, owners: ownersOf(finding) };
    }),
    unchecked: results.filter(({ gap }) => gap).map(({ rule }) => rule.id),
    judgedAt: capture.capturedAt,
  };
}

/**
 * The verdict to show when the nodes have changed and the pods are no longer in memory. Every rule runs again on the
 * nodes alone. A rule that needs pods keeps its `earlier` findings, but not an earlier pass, since that depended on the
 * old nodes.
 */
export function interimVerdictOf(
  inventory: Assessment,
  earlier: BriefVerdict | null,
  criteria: Criteria,
): BriefVerdict {
  const capture = inventory.capture && onlyKinds(inventory.capture, INVENTORY_KINDS);
  const now = nextVerdictOf({ ...inventory, capture }, criteria);
  if (!now) return unknownVerdict("Unknown: the cluster could not be read.");
  const kept = earlier?.target === now.target ? earlier : null;
  const found = new Set(now.findings.map(({ id }) => id));
  const carriedOver =
    kept?.findings.filter(
      ({ id, rule }) => needsMoreThanInventory(rule) && now.unchecked.includes(rule) && !found.has(id),
    ) ?? [];
  const combined = { ...now, findings: [...now.findings, ...carriedOver], judgedAt: kept?.judgedAt ?? null };
  if (now.verdict === "ready" || inventory.state !== "ready") return combined;

  const blockers = unique(carriedOver.filter(({ severity }) => severity === "blocker").map(({ title }) => title));
  if (blockers.length > 0) {
    const summary = `Blocked for ${now.target}, as found before the nodes last changed: ${blockers.join("; ")}.`;
    return { ...combined, verdict: "blocked", summary };
  }
  if (now.verdict === "blocked" || now.findings.some(({ severity }) => severity === "confirm")) return combined;
  const cause = earlier ? "the cluster has changed since its pods were read" : "its pods must be read again";
  return { ...combined, summary: `Unknown: ${cause}.` };
}

export function unknownVerdict(summary: string): BriefVerdict {
  return { target: null, verdict: "unknown", summary, findings: [], unchecked: [], judgedAt: null };
}

function needsMoreThanInventory(rule: string): boolean {
  return RULES.some(({ id, needs }) => id === rule && needs.some((kind) => !INVENTORY_KINDS.includes(kind)));
}
