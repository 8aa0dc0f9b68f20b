import type { FindingRecord, Readiness } from "@/lib/core/assess/schema";
import { groupBy } from "@/lib/core/common/collections";
import { DAY_MS } from "@/lib/core/common/durations";
import { formatNumber, listOf, plural } from "@/lib/core/common/text";
import type { PointOfNoReturn, Step } from "@/lib/core/plan/schema";

// Sentences that the page, the terminal and the Markdown report share.

/** "212 drains instead of 636". */
export function drainsSentence({ strategy, drains }: Pick<Readiness, "strategy" | "drains">): string {
  const fewest = drains["fewest-drains"];
  const chosen = plural(drains[strategy], "drain");
  if (fewest === drains.lockstep) return `${chosen} with either strategy`;
  return strategy === "lockstep"
    ? `${chosen} in lockstep; fewest-drains would take ${plural(fewest, "drain")}`
    : `${chosen} instead of ${formatNumber(drains.lockstep)} in lockstep`;
}

export function reachSentence({ current, maxTarget }: Pick<Readiness, "current" | "maxTarget">): string {
  if (current === null || maxTarget === null) return "How far the control plane can go is unknown.";
  return Number(maxTarget.slice(2)) > Number(current.slice(2))
    ? `Known skew lets the control plane go from ${current} to ${maxTarget} with nodes and kube-proxy untouched.`
    : `The control plane cannot leave ${current} until nodes or kube-proxy are upgraded.`;
}

/** "12 nodes in batch and gpu". */
export function reachOfFinding({ nodes, pools }: FindingRecord): string | null {
  if (nodes.length === 0) return null;
  return `${plural(nodes.length, "node")}${pools.length > 0 ? ` in ${listOf(pools)}` : ""}`;
}

/** "Node image retired: Amazon Linux 2". */
export function findingTitle({ title, subject }: Pick<FindingRecord, "title" | "subject">): string {
  return subject ? `${title}: ${subject}` : title;
}

export function waiverSentence({ reason, until }: Readiness["waived"][number]): string {
  return `Waived ${until ? `until ${until}` : "with no end date"}: ${reason}`;
}

export interface GroupedGap extends Omit<Readiness["notChecked"][number], "rule" | "title"> {
  readonly rules: string[];
}

const LACKS_LISTED_EVIDENCE = "The evidence that is asked for above is missing.";

/** Rules that went unchecked for one reason are told of once. What they lack is in `toSettle`, and is not repeated. */
export function groupedGaps({
  notChecked,
  missingEvidence,
}: Pick<Readiness, "notChecked" | "missingEvidence">): GroupedGap[] {
  const listed = new Set(missingEvidence.flatMap(({ rules }) => rules));
  const reasons = new Set(missingEvidence.map(({ reason }) => reason));
  const gaps = notChecked.map((gap) =>
    listed.has(gap.rule) || reasons.has(gap.reason) ? { ...gap, reason: LACKS_LISTED_EVIDENCE } : gap,
  );
  return [...groupBy(gaps, ({ cause, reason }) => `${cause} ${reason}`).values()].flatMap((alike) => {
    const [first] = alike;
    if (!first) return [];
    const decisive = alike.some((gap) => gap.decisive);
    return { rules: alike.map(({ rule }) => rule), cause: first.cause, reason: first.reason, decisive };
  });
}

export function noReturnSentence({ step }: PointOfNoReturn): string {
  return `Step ${step} is the point of no return: Kubernetes cannot be downgraded in place.`;
}

/** The nodes of a step, or null where they have no names yet. */
export function nodesOfStep(step: Step, most: number): string | null {
  return step.action === "nodes" && step.nodes.length > 0 ? listOf(step.nodes, most) : null;
}

const WAIVER_DAYS = 90;

/** An entry for the list `waivers` in the settings file. Its reason is empty, so that it is refused until one is given. */
export function waiverText({ rule, subject }: FindingRecord, cluster: string | null, today: string): string[] {
  const until = new Date(Date.parse(today) + WAIVER_DAYS * DAY_MS).toISOString().slice(0, 10);
  // A JSON string is a YAML string too, whatever it holds.
  const field = (name: string, value: string | null): string[] =>
    value === null ? [] : [`    ${name}: ${JSON.stringify(value)}`];
  return [
    `  - rule: ${rule}`,
    ...field("cluster", cluster),
    ...field("subject", subject),
    '    reason: "" # say why',
    `    until: ${until}`,
  ];
}
