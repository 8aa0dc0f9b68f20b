// What must be upgraded, by when, and what waiting costs.

import { unique } from "@/lib/core/common/collections";
import { compareText } from "@/lib/core/common/text";
import type { Cluster } from "@/lib/core/model/cluster";
import { settingsOf } from "@/lib/core/model/cluster-settings";
import { type Labels, labelValue } from "@/lib/core/model/labels";
import type { Move } from "@/lib/core/model/move";
import { kubernetesSupport, newestMinor, stateOfSupport } from "@/lib/core/model/support";
import { defaultStrategy, drainsOf, planMoves } from "@/lib/core/plan/moves";
import { displayNames } from "@/lib/core/platforms/cluster-name";
import { formatMinor, formatMinorOrNull, type Minor } from "@/lib/core/versions/kubernetes";
import { compareNatural } from "@/lib/core/versions/version";
import type { Assessment } from "./assessment";
import type { Criteria } from "./criteria";
import type { FleetRow } from "./fleet-schema";
import { ownersIn } from "./for-owner";
import type { BriefVerdict } from "./next-verdict";
import { isFlagged, isOutOfSkew } from "./rows";
import { successorsOf } from "./successors";

const HOURS_A_MONTH = 730;

export interface Judged {
  readonly assessment: Assessment;
  readonly verdict: Omit<BriefVerdict, "unchecked"> | null;
}

/** A row for each cluster, most urgent first. */
export function fleetPlanOf(clusters: readonly Judged[], criteria: Criteria): FleetRow[] {
  const labels = displayNames(
    clusters.map(({ assessment }) => assessment.name),
    criteria.clusters,
  );
  const rows = clusters.map(({ assessment, verdict }): FleetRow => {
    const { name, state, error, cluster } = assessment;
    const { alias = null, tags } = settingsOf(criteria.clusters, name);
    const tagOwner = ownerByTag(tags, criteria);
    return {
      cluster: name,
      alias,
      label: labels.get(name) ?? name,
      tags,
      owners: tagOwner ? [tagOwner] : ownersIn(verdict?.findings ?? []),
      platform: cluster?.platform.id ?? null,
      state,
      error,
      nodes: assessment.rows.length,
      ...supportStatusOf(assessment, criteria),
      target: verdict?.target ?? null,
      verdict: verdict?.verdict ?? "unknown",
      summary: verdict?.summary ?? null,
      blockers: unique(verdict?.findings.flatMap(({ severity, title }) => (severity === "blocker" ? title : [])) ?? []),
      judgedAt: verdict?.judgedAt ?? null,
    };
  });
  return rows.sort(byUrgency);
}

/** A cluster's owner is the value of its tag `owner`, or else of a tag whose key is one of the `ownerLabels`. */
function ownerByTag(tags: Labels, { ownerLabels }: Criteria): string | undefined {
  return ["owner", ...ownerLabels].map((key) => labelValue(tags, key)).find(Boolean);
}

/** False if a cluster's tags show that it cannot belong to this owner, in which case it need not be judged. */
export function mayBelongTo(owner: string | undefined, tags: Labels, criteria: Criteria): boolean {
  return (ownerByTag(tags, criteria) ?? owner) === owner || owner === undefined;
}

const NOT_KNOWN = {
  current: null,
  outOfSkew: false,
  flaggedNodes: 0,
  standardEnds: null,
  extendedEnds: null,
  supportEnds: null,
  support: "unknown",
  hopsToSupport: null,
  drainsToSupport: null,
  extendedCostPerMonthUsd: null,
  comingCostPerMonthUsd: null,
  standardSupport: "unknown",
  supportedMinor: null,
} as const satisfies Partial<FleetRow>;

type SupportStatus = Pick<FleetRow, keyof typeof NOT_KNOWN>;

/**
 * A cache keyed by the parsed cluster, which is a new object after each change and each day. So a change recomputes
 * only the cluster that changed.
 */
const statusCache = new WeakMap<Cluster, SupportStatus>();

function supportStatusOf({ name, cluster, rows }: Assessment, criteria: Criteria): SupportStatus {
  if (!cluster?.controlPlane) return NOT_KNOWN;
  const known = statusCache.get(cluster);
  if (known) return known;

  const { platform } = cluster;
  const current = cluster.controlPlane.oldest;
  const standard = kubernetesSupport(criteria.lifecycle, platform, current);
  const { end = null, extendedEnd = null } = standard.release ?? {};
  const extended = settingsOf(criteria.clusters, name).extendedSupport;
  const goal = firstWellSupported(cluster, current, criteria);
  const standardSupport = stateOfSupport(standard, criteria.today);
  const { extendedSupportPerHour: perHour } = platform;
  const cost = perHour === undefined ? null : perHour * HOURS_A_MONTH;
  const movesTo = (minor: Minor): Move[] =>
    planMoves(cluster, minor, defaultStrategy(cluster), { successors: successorsOf(name, cluster, minor, criteria) });
  const drainsTo = (minor: Minor): number => (minor === current ? 0 : drainsOf(cluster, movesTo(minor)).length);
  const status: SupportStatus = {
    current: formatMinor(current),
    outOfSkew: rows.some(isOutOfSkew),
    flaggedNodes: rows.filter(isFlagged).length,
    standardEnds: end,
    extendedEnds: extendedEnd,
    supportEnds: (extended && extendedEnd) || end,
    support: stateOfSupport({ ...standard, extended }, criteria.today),
    hopsToSupport: goal === null ? null : goal - current,
    drainsToSupport: goal === null ? null : drainsTo(goal),
    extendedCostPerMonthUsd: standardSupport === "ended" ? cost : null,
    comingCostPerMonthUsd: standardSupport !== "ended" && end !== null ? cost : null,
    standardSupport,
    supportedMinor: formatMinorOrNull(goal),
  };
  statusCache.set(cluster, status);
  return status;
}

/** The first minor, from today's on, that has over 90 days of standard support left. */
function firstWellSupported({ platform }: Cluster, current: Minor, { lifecycle, today }: Criteria): Minor | null {
  for (let minor = current; minor <= newestMinor(lifecycle); minor++) {
    if (stateOfSupport(kubernetesSupport(lifecycle, platform, minor), today) === "supported") return minor;
  }
  return null;
}

/**
 * The first test that a row passes sets its rank. A cluster that cannot be read ranks high, since it may be in any of
 * the states above it.
 */
const URGENCIES: readonly ((row: FleetRow) => boolean)[] = [
  ({ support }) => support === "ended",
  ({ outOfSkew }) => outOfSkew,
  ({ support }) => support === "ending",
  ({ error }) => error !== null,
  ({ state, support }) => state !== "idle" && support === "unknown",
  ({ state }) => state !== "idle",
  () => true,
];

function byUrgency(a: FleetRow, b: FleetRow): number {
  const rank = (row: FleetRow): number => URGENCIES.findIndex((holds) => holds(row));
  // A release that is too old to have a date sorts first, since it ended before any that has one.
  return rank(a) - rank(b) || compareText(a.supportEnds ?? "", b.supportEnds ?? "") || compareNatural(a.label, b.label);
}
