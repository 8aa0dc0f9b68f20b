// What differs between two sides. No heartbeat or timestamp counts as a change.
import { groupBy } from "@/lib/core/common/collections";
import { HOUR_MS } from "@/lib/core/common/durations";
import { formatTime } from "@/lib/core/history/time";
import { SEVERITIES } from "@/lib/core/model/finding";
import { publicName } from "@/lib/core/platforms/cluster-name";
import { differenceOf, type Found, joined, notCompared, paired } from "./change";
import { controlPlaneDifferences } from "./control-plane";
import { nodeDifferences } from "./nodes";
import type { Change, Changes, Comparison } from "./schema";
import type { AddonVersion, Dated, JudgedUpgrade, Side } from "./side";

export const VERDICT = "verdict";

const NO_DETAILS = { field: null, from: null, to: null, pool: null, nodes: null, title: null, at: null };

/**
 * `byNode` is true if both sides are the same cluster. Different clusters are compared only by control plane, pool and
 * add-on.
 */
export function compare(before: Side, after: Side, byNode: boolean): Comparison {
  const found = [
    controlPlaneDifferences(before.controlPlane, after.controlPlane),
    nodeDifferences(before.nodes, after.nodes, byNode),
    addonDifferences(before, after),
    ...(byNode ? [findingDifferences(before, after)] : []),
  ];
  const changes = found
    .flatMap(({ differences }) => differences)
    .map(
      ({ kind, name, change, ...rest }): Change => ({
        cluster: after.name,
        kind,
        name,
        change,
        ...NO_DETAILS,
        ...rest,
      }),
    );
  return {
    from: { cluster: before.name, at: before.at },
    to: { cluster: after.name, at: after.at },
    byNode,
    notes: [
      ...[before, after].flatMap(({ name, doubts }) => doubts.map((doubt) => `${name} may lack nodes. ${doubt}`)),
      ...found.flatMap(({ notes }) => notes),
    ],
    gaps: [],
    changes,
  };
}

/** Several clusters' comparisons, in the JSON form that the command and the route share. */
export function changesOf(comparisons: readonly Comparison[]): Changes {
  return {
    changes: comparisons.flatMap(({ changes }) => changes),
    compared: comparisons.map(({ changes: _, ...rest }) => rest),
  };
}

/** A finding went away or grew milder, or the verdict got better. */
export function isImprovement({ kind, name, change, from, to }: Change): boolean {
  if (kind !== "finding" || change === "added") return false;
  const worstFirst: readonly (string | null)[] = name === VERDICT ? ["blocked", "unknown", "ready"] : SEVERITIES;
  return change === "removed" || worstFirst.indexOf(to) > worstFirst.indexOf(from);
}

function addonDifferences(before: Side, after: Side): Found {
  if (!before.addons || !after.addons) {
    const lacking = sidesInWords(before, after, ({ addons }) => !addons);
    return notCompared(`Add-ons are not compared, since the pods were not read ${lacking}.`);
  }
  const byName = ({ value }: Dated<readonly AddonVersion[]>) => groupBy(value, ({ name }) => name);
  const versions = (addons?: readonly AddonVersion[]) => addons && joined(addons.map(({ version }) => version));
  const differences = paired(byName(before.addons), byName(after.addons)).flatMap(([name, old, now]) =>
    differenceOf({ kind: "addon", name, title: (now ?? old)?.[0]?.title }, "version", versions(old), versions(now)),
  );
  return { differences, notes: [before, after].flatMap((side) => ageNote("add-ons", side, side.addons)) };
}

function findingDifferences(before: Side, after: Side): Found {
  if (!before.upgrade?.value.target || !after.upgrade?.value.target) {
    const lacking = sidesInWords(before, after, ({ upgrade }) => !upgrade?.value.target);
    return notCompared(`Findings are not compared, since the next upgrade was not judged ${lacking}.`);
  }
  const [old, now] = [before.upgrade.value, after.upgrade.value];
  const byId = ({ findings }: JudgedUpgrade) => new Map(findings.map((finding) => [finding.id, finding]));
  const findings = paired(byId(old), byId(now)).flatMap(([name, from, to]) => {
    const [hadGap, hasGap] = [old, now].map(({ unchecked }) => unchecked.some((rule) => rule === (to ?? from)?.rule));
    // A finding that comes or goes with a gap in the evidence is neither new nor fixed.
    if (hadGap !== hasGap || (hasGap && !to)) return [];
    return differenceOf(
      { kind: "finding", name, title: (to ?? from)?.title },
      "severity",
      from?.severity,
      to?.severity,
    );
  });
  const notes = [before, after].flatMap((side) => ageNote("findings", side, side.upgrade));
  if (old.target !== now.target && findings.length > 0) {
    notes.push(`Findings are for each side's next minor: first ${old.target}, then ${now.target}.`);
  }
  if (old.unchecked.join() !== now.unchecked.join()) {
    const note = "The verdict is not compared, nor are the findings of checks that only one side could run.";
    return { differences: findings, notes: [note, ...notes] };
  }
  const title = `Verdict for ${old.target === now.target ? now.target : "the next minor"}`;
  const verdict = differenceOf({ kind: "finding", name: VERDICT, title }, VERDICT, old.verdict, now.verdict);
  return { differences: [...verdict, ...findings], notes };
}

/** Names the sides that `isMeant` accepts: "at the start of this period" or, for two clusters, "for staging". */
function sidesInWords(before: Side, after: Side, isMeant: (side: Side) => boolean): string {
  const meant = [before, after].filter(isMeant);
  if (before.name !== after.name) return `for ${meant.map(({ name }) => publicName(name)).join(" or ")}`;
  return meant.length > 1 ? "at either time" : `at the ${isMeant(before) ? "start" : "end"} of this period`;
}

/**
 * A note if the add-ons or findings are over an hour older than the side, since they update only when pods are read.
 */
function ageNote(what: string, { name, at }: Side, dated: Dated<unknown> | null | undefined): string[] {
  if (!dated || Date.parse(at) - Date.parse(dated.at) < HOUR_MS) return [];
  return [`For ${name} at ${formatTime(at)}, the ${what} are as last read, at ${formatTime(dated.at)}.`];
}
