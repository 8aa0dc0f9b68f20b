import type { Assessment } from "@/lib/core/assess/assessment";
import { isFlagged, type Row } from "@/lib/core/assess/rows";
import { toClusterRecord } from "@/lib/core/inventory/inventory";
import type { ClusterRecord } from "@/lib/core/inventory/schema";
import { type Tally, tallyOf } from "@/lib/core/inventory/tally";
import type { Cluster } from "@/lib/core/model/cluster";
import { SEVERITIES, type Severity } from "@/lib/core/model/finding";
import type { Skew } from "@/lib/core/model/skew";
import { compareMinors, type Minor } from "@/lib/core/versions/kubernetes";

interface MinorCount {
  /** Null for unreadable and synthetic versions. */
  minor: Minor | null;
  skew: Skew;
  count: number;
}

export interface ClusterDigest {
  platform: string;
  /** Oldest first. */
  minors: MinorCount[];
  /** Nodes by their worst finding, worst first. */
  flagged: { severity: Severity; count: number }[];
  current: Minor | null;
  assumed: boolean;
}

export interface ClusterStatus extends ClusterRecord {
  label: string;
  progress: string | null;
  workloadsProgress: string | null;
  /** An import, which only its own link reaches. */
  unlisted: boolean;
  /** The server was started on it, so a page that names no cluster shows it. */
  atStart: boolean;
  /** Someone has disconnected it, so showing it does not connect it. */
  disconnected: boolean;
  /** The cluster's files show signs that nodes are missing. */
  doubted: boolean;
  digest: ClusterDigest | null;
}

export interface FleetStatus {
  clusters: ClusterStatus[];
  /** The values of `cluster` that were asked with, where each alias or short name is replaced by the cluster's own. */
  named: string[];
  notices: string[];
  supportDatesAsOf: string;
  /** The server's clock, against which ages are told. */
  now: number;
}

function minorCounts(tally: Tally): MinorCount[] {
  return tally
    .groupBy(({ traits }) => (traits.virtual ? null : traits.kubeletMinor))
    .map(([minor, { profiles, total }]) => ({ minor, skew: profiles[0]?.skew ?? "unknown", count: total }))
    .sort((a, b) => compareMinors(a.minor, b.minor));
}

/** Every viewer asks for the digest after every change, so it is worked out once. */
const digests = new WeakMap<Cluster, ClusterDigest>();

function digestOf(cluster: Cluster, rows: readonly Row[]): ClusterDigest {
  const cached = digests.get(cluster);
  if (cached) return cached;
  const tally = tallyOf(rows);
  const worst = tally.where(isFlagged).countBy((profile) => profile.worst);
  const digest: ClusterDigest = {
    platform: cluster.platform.title,
    minors: minorCounts(tally),
    flagged: SEVERITIES.flatMap((severity) =>
      worst.has(severity) ? { severity, count: worst.get(severity) ?? 0 } : [],
    ),
    current: cluster.controlPlane?.oldest ?? null,
    assumed: cluster.controlPlane?.assumed ?? false,
  };
  digests.set(cluster, digest);
  return digest;
}

/** As much of a cluster's status as its assessment tells. */
export type ClusterStanding = Omit<
  ClusterStatus,
  "label" | "workloadsProgress" | "unlisted" | "atStart" | "disconnected"
>;

export function statusOf(assessment: Assessment): ClusterStanding {
  const nodes = assessment.capture?.evidence.nodes;
  return {
    ...toClusterRecord(assessment),
    progress: assessment.progress ?? null,
    doubted: nodes?.state === "complete" && Boolean(nodes.doubts?.length),
    digest: assessment.cluster && digestOf(assessment.cluster, assessment.rows),
  };
}
