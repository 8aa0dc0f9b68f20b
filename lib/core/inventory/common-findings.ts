import type { Profile, Row } from "@/lib/core/assess/rows";
import { unique } from "@/lib/core/common/collections";
import { formatNumber } from "@/lib/core/common/text";
import type { Finding } from "@/lib/core/model/finding";
import { tallyOf } from "./tally";

/** The part of a finding that a table shows. It is the same for nodes on different versions, whose messages differ. */
export type CommonFinding = Pick<Finding, "rule" | "severity" | "title">;

function isSameKind(a: CommonFinding, b: CommonFinding): boolean {
  return a.rule === b.rule && a.severity === b.severity && a.title === b.title;
}

/** The node's findings that are neither waived nor among `common`, the worst first. */
export function findingsBeyond({ findings }: Profile, common: readonly CommonFinding[]): Finding[] {
  return findings.filter((finding) => !finding.waiver && !common.some((each) => isSameKind(each, finding)));
}

/** The findings that all the rows have, if there are several rows. A table shows these once, not in each row. */
export function commonFindings(rows: readonly Row[]): CommonFinding[] {
  if (rows.length < 2) return [];
  const [first = [], ...others] = tallyOf(rows).profiles.map((profile) => findingsBeyond(profile, []));
  return unique(first.map((finding) => first.find((each) => isSameKind(each, finding)) ?? finding))
    .filter((finding) => others.every((own) => own.some((each) => isSameKind(each, finding))))
    .map(({ rule, severity, title }) => ({ rule, severity, title }));
}

export function onAllNodes(count: number): string {
  return `On ${count === 2 ? "both" : `all ${formatNumber(count)}`} nodes`;
}
