import { append, isPresent, unique } from "@/lib/core/common/collections";
import type { ObjectReference } from "@/lib/core/model/finding";
import { distinctObjects, type Finding, MANIFEST_KIND } from "@/lib/core/model/finding";
import { formatMinorOrNull } from "@/lib/core/versions/kubernetes";
import type { OwnersOf } from "./owners";
import type { FindingRecord } from "./schema";

export function toFindingRecord(finding: Finding, ownersOf: OwnersOf): FindingRecord {
  const { advisories } = finding;
  const byOwner = textsByOwner(finding, ownersOf);
  return {
    id: finding.id,
    title: finding.title,
    rule: finding.rule,
    severity: finding.severity,
    subject: finding.subject,
    blocks: finding.blocks ?? null,
    resolvedByPlan: finding.resolvedByPlan ?? false,
    at: formatMinorOrNull(finding.at),
    nodes: finding.nodes.map(({ name }) => name),
    pools: unique(finding.nodes.map(({ pool }) => pool))
      .filter(isPresent)
      .sort(),
    objects: distinctObjects(finding.objects ?? []),
    owners: ownersOf(finding),
    ...(byOwner.length > 0 && { byOwner }),
    ...(advisories && { advisories: [...advisories] }),
    message: finding.message,
    fix: finding.fix,
    source: finding.source,
  };
}

/** The finding's text as each owner should see it, for the owners who have only some of its workloads. */
function textsByOwner(
  { objects = [], textFor, fix }: Finding,
  ownersOf: OwnersOf,
): NonNullable<FindingRecord["byOwner"]> {
  if (!textFor) return [];
  const workloads = objects.filter(({ kind }) => kind !== MANIFEST_KIND);
  const owned = new Map<string, ObjectReference[]>();
  for (const object of workloads)
    for (const owner of ownersOf({ objects: [object], nodes: [] })) append(owned, owner, object);
  return [...owned].flatMap(([owner, own]) => {
    if (own.length === workloads.length) return [];
    const text = textFor(own);
    return { owner, objects: [...text.objects], message: text.message, fix: text.fix ?? fix };
  });
}
