// The periods in which a node was exposed. History may not know exactly when one began or ended, so each end is a
// range.
import type { Assessment } from "@/lib/core/assess/assessment";
import type { RecordedPeriod } from "../coverage";
import type { AdvisoryTerms, Software } from "./terms";

/** What one node ran from its joining to its leaving. */
export interface SoftwareHistory {
  readonly name: string;
  readonly createdAt: string | null;
  /** Oldest first. */
  readonly states: readonly { readonly at: number; readonly software: Software }[];
  readonly gone: number | null;
}

/** What history holds of a cluster. */
export interface Recorded {
  readonly periods: readonly RecordedPeriod[];
  readonly nodes: readonly SoftwareHistory[];
}

/** Something happened between these two times. They are equal if the exact time was recorded. */
export interface Bounds {
  readonly earliest: number;
  readonly latest: number;
}

/** A cluster's recorded nodes, with their present state added. */
export interface ClusterHistory extends Recorded {
  readonly assessment: Assessment;
  /** When the cluster's present state was observed. */
  readonly seenAt: number;
  boundsOf(at: number): Bounds;
}

export interface Episode {
  readonly node: SoftwareHistory;
  readonly began: Bounds;
  /** The node was exposed at least until this time. */
  readonly lastSeen: number;
  /** The exposure was over by this time. Null while it is open. */
  readonly endedBy: number | null;
  readonly outcome: "exposed" | "not-compared" | "fixed" | "left";
  readonly ran: Software;
  readonly fixedBy: Software | null;
}

/**
 * Adds the cluster's present state to its recorded history, so that a cluster without history needs no special case.
 */
export function carriedToPresent(assessment: Assessment, recorded: Recorded | null): ClusterHistory {
  const { periods, nodes } = recorded ?? { periods: [], nodes: [] };
  const observed = Date.parse(assessment.observedAt ?? assessment.capture?.capturedAt ?? "");
  const recordedUntil = periods.at(-1)?.until ?? Number.NEGATIVE_INFINITY;
  const seenAt = Math.max(observed, recordedUntil);

  const unmatched = new Map(assessment.rows.map((row) => [row.node.name, row]));
  const known = nodes.map((node): SoftwareHistory => {
    if (node.gone !== null) return node;
    const row = unmatched.get(node.name);
    if (!row || row.node.createdAt !== node.createdAt) return { ...node, gone: seenAt };
    unmatched.delete(node.name);
    return { ...node, states: [...node.states, { at: seenAt, software: row.profile }] };
  });
  const unrecorded = [...unmatched.values()].map(({ node: { name, createdAt }, profile }) => ({
    name,
    createdAt,
    states: [{ at: seenAt, software: profile }],
    gone: null,
  }));

  // A change that happened while nothing was recorded is stored at the start of the next recorded period.
  const unseenSince = new Map(periods.slice(1).map(({ since }, index) => [since, periods[index]?.until ?? since]));
  if (seenAt > recordedUntil) unseenSince.set(seenAt, recordedUntil);
  const first = periods[0]?.since ?? seenAt;
  const boundsOf = (at: number): Bounds => {
    if (at <= first) return { earliest: Number.NEGATIVE_INFINITY, latest: first };
    const since = unseenSince.get(at) ?? at;
    // A period that begins in the very next millisecond carries on from the one before.
    return { earliest: at - since > 1 ? since : at, latest: at };
  };
  return { assessment, periods, nodes: known.concat(unrecorded), seenAt, boundsOf };
}

/**
 * The node's exposures. A time in which the node could not be compared is treated as unrecorded, so it never ends an
 * exposure.
 */
export function episodesOf(node: SoftwareHistory, cluster: ClusterHistory, terms: AdvisoryTerms): Episode[] {
  const episodes: Episode[] = [];
  let open: { began: Bounds; ran: Software } | null = null;
  let unsureSince: number | null = null;
  const end = (outcome: Episode["outcome"], seen: number, endedBy: number | null, fixedBy: Software | null): void => {
    if (!open || (endedBy !== null && endedBy <= terms.start)) return;
    const { began, ran } = open;
    episodes.push({
      node,
      began: { earliest: Math.max(began.earliest, terms.start), latest: Math.max(began.latest, terms.start) },
      lastSeen: unsureSince ?? seen,
      endedBy,
      outcome,
      ran,
      fixedBy,
    });
  };

  for (const { at, software } of node.states) {
    const truth = terms.affects(software);
    if (truth === false && !open) {
      unsureSince = null;
      continue;
    }
    const { earliest, latest } = cluster.boundsOf(at);
    if (truth === null) {
      unsureSince ??= earliest;
      continue;
    }
    if (!truth) {
      end("fixed", earliest, latest, software);
      open = null;
    } else if (open) open.ran = software;
    else open = { began: sinceCreation(node, unsureSince ?? earliest, latest), ran: software };
    unsureSince = null;
  }

  if (node.gone !== null) end("left", cluster.boundsOf(node.gone).earliest, node.gone, null);
  else end(unsureSince === null ? "exposed" : "not-compared", cluster.seenAt, null, null);
  return episodes;
}

/** An exposure cannot begin before its node was created. */
function sinceCreation({ createdAt }: SoftwareHistory, earliest: number, latest: number): Bounds {
  const created = earliest < latest && createdAt ? Date.parse(createdAt) : Number.NaN;
  return { earliest: created > earliest ? Math.min(created, latest) : earliest, latest };
}
