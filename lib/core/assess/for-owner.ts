// One owner's part of a cluster's readiness. The page imports this file, so it must not import the rules.
import { unique } from "@/lib/core/common/collections";
import { compareText, listOf } from "@/lib/core/common/text";
import type { FindingRecord, Readiness } from "./schema";

const MOST_NAMED = 10;

export function ownersIn(findings: readonly Pick<FindingRecord, "owners">[]): string[] {
  return unique(findings.flatMap(({ owners }) => owners)).sort(compareText);
}

/** Keeps only the owner's findings. The verdict and the plan are still those of the whole cluster. */
export function forOwner(readiness: Readiness, owner: string | null | undefined): Readiness {
  if (!owner) return readiness;
  const isOwn = ({ owners }: Pick<FindingRecord, "owners">): boolean => owners.includes(owner);
  const ownPart = <Finding extends FindingRecord>(finding: Finding): Finding => {
    const part = finding.byOwner?.find((each) => each.owner === owner);
    if (!part) return { ...finding, byOwner: undefined };
    const { owner: _, ...text } = part;
    return { ...finding, ...text, owners: [owner], byOwner: undefined };
  };
  const { findings, waived, baseline, notices } = readiness;
  const known = ownersIn([...findings, ...waived]);
  const others = known.length > 0 ? ` The owners of its findings are ${listOf(known, MOST_NAMED)}.` : "";
  return {
    ...readiness,
    owner,
    findings: findings.filter(isOwn).map(ownPart),
    waived: waived.filter(isOwn).map(ownPart),
    ...(baseline && { baseline: { ...baseline, fixed: baseline.fixed.filter(isOwn) } }),
    notices: known.includes(owner) ? notices : [...notices, `No finding in this cluster belongs to ${owner}.${others}`],
  };
}
