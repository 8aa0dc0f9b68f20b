// The fleet's plan in words, the same on the page, in the terminal and in Markdown.

import type { FleetRow } from "@/lib/core/assess/fleet-schema";
import { formatNumber, listOf, plural } from "@/lib/core/common/text";
import { formatInstant } from "@/lib/core/history/time";

const PRICES_AS_OF = "2026-10-03";

export interface FleetHeadline {
  readonly tone: "bad" | "warning" | "neutral" | "good";
  readonly text: string;
}

export interface Concern {
  readonly words: string;
  readonly tone: FleetHeadline["tone"];
  holds(row: FleetRow): boolean;
}

/** The concerns that the headline counts. Their keys appear in links to the Fleet screen, so they must not change. */
export const CONCERNS: Readonly<Record<string, Concern>> = {
  ended: { words: "out of support", tone: "bad", holds: ({ support }) => support === "ended" },
  skew: { words: "outside the skew policy", tone: "bad", holds: ({ outOfSkew }) => outOfSkew },
  ending: { words: "ending within 90 days", tone: "warning", holds: ({ support }) => support === "ending" },
  unreadable: { words: "unreadable", tone: "warning", holds: ({ error }) => error !== null },
  checking: {
    words: "still being checked",
    tone: "neutral",
    holds: ({ state, summary }) => state === "loading" || (state === "ready" && !summary),
  },
  undated: {
    words: "with no known support date",
    tone: "neutral",
    holds: ({ state, support }) => state === "ready" && support === "unknown",
  },
  blocked: { words: "blocked from the next minor", tone: "warning", holds: ({ verdict }) => verdict === "blocked" },
  unknown: {
    words: "not known to be ready",
    tone: "neutral",
    holds: ({ verdict, summary, error }) => verdict === "unknown" && !!summary && !error,
  },
};

/** The concerns that some row has, each with its phrase in the headline. */
export function concernsOf(rows: readonly FleetRow[]): (FleetHeadline & { id: string })[] {
  return Object.entries(CONCERNS).flatMap(([id, { words, tone, holds }]) => {
    const { length } = rows.filter(holds);
    return length > 0 ? { id, tone, text: `${formatNumber(length)} ${words}` } : [];
  });
}

/** False for a context that was never opened. An idle context with an error was opened and failed, so it counts. */
function isConnected({ state, error }: FleetRow): boolean {
  return state !== "idle" || error !== null;
}

/** Counts what needs attention. It is green only if nothing does. */
export function fleetHeadline(rows: readonly FleetRow[]): FleetHeadline {
  const connected = rows.filter(isConnected);
  if (connected.length === 0)
    return { tone: "neutral", text: rows.length > 0 ? "No cluster is connected" : "No cluster matches" };
  const found = concernsOf(connected);
  const noun = connected.length < rows.length ? "connected cluster" : "cluster";
  const total = plural(connected.length, noun);
  if (found.length === 0) {
    const text = `${connected.length === 1 ? `The ${noun} is` : `All ${total} are`} in support`;
    const flagged = connected.reduce((sum, { flaggedNodes }) => sum + flaggedNodes, 0);
    if (flagged === 0) return { tone: "good", text };
    return { tone: "warning", text: `${text}, but ${plural(flagged, "node needs", "nodes need")} attention` };
  }
  const tone = (["bad", "warning"] as const).find((worst) => found.some((each) => each.tone === worst)) ?? "neutral";
  return {
    tone,
    text: `Of ${total}: ${listOf(
      found.map(({ text }) => text),
      found.length,
    )}`,
  };
}

function dollars(amount: number): string {
  return `$${formatNumber(amount)}`;
}

function totalOf(rows: readonly FleetRow[], read: (row: FleetRow) => number | null): number {
  return rows.reduce((sum, row) => sum + (read(row) ?? 0), 0);
}

export function totalsOf(rows: readonly FleetRow[]): Pick<FleetRow, "nodes"> & { extendedCostPerMonthUsd: number } {
  return {
    nodes: totalOf(rows, ({ nodes }) => nodes),
    extendedCostPerMonthUsd: totalOf(rows, ({ extendedCostPerMonthUsd }) => extendedCostPerMonthUsd),
  };
}

/**
 * The surcharge for extended support, as a sentence, or null if there is none. It says "would", since no API shows a
 * cluster's support plan.
 */
export function surchargeSentence(rows: readonly FleetRow[]): string | null {
  const begun = rows.filter(({ extendedCostPerMonthUsd: cost }) => cost !== null);
  const soon = rows.filter(
    ({ standardSupport, comingCostPerMonthUsd: cost }) => standardSupport === "ending" && cost !== null,
  );
  const today = `If ${plural(begun.length, "cluster is", "clusters are")} on extended support, that adds ${dollars(totalsOf(begun).extendedCostPerMonthUsd)} a month`;
  const coming = `Within 90 days, extended support for ${plural(soon.length, begun.length > 0 ? "more cluster" : "cluster")} would add ${dollars(totalOf(soon, (row) => row.comingCostPerMonthUsd))} a month`;
  const prices = `at the list prices of ${PRICES_AS_OF}.`;
  if (begun.length === 0) return soon.length > 0 ? `${coming}, ${prices}` : null;
  return soon.length > 0 ? `${today}, ${prices} ${coming}.` : `${today}, ${prices}`;
}

/** "124 nodes in all.", and the clusters that no total includes. */
export function sizeSentence(rows: readonly FleetRow[]): string {
  const idle = rows.filter((row) => !isConnected(row)).length;
  const left = idle > 0 ? ` ${plural(idle, "context is", "contexts are")} not connected.` : "";
  return `${plural(totalsOf(rows).nodes, "node")} in all.${left}`;
}

/** "3 clusters, 40 nodes, 1 out of support, $365 a month in surcharges". */
export function groupTotals(rows: readonly FleetRow[]): string {
  const { nodes, extendedCostPerMonthUsd: cost } = totalsOf(rows);
  return [
    plural(rows.length, "cluster"),
    plural(nodes, "node"),
    ...concernsOf(rows).map(({ text }) => text),
    ...(cost > 0 ? [`${dollars(cost)} a month in surcharges`] : []),
  ].join(", ");
}

/** The supported release to reach, and what it takes to get there. */
export function upgradeToSupportWords({ supportedMinor, hopsToSupport, drainsToSupport }: FleetRow): [string, string?] {
  if (hopsToSupport === null) return ["not known"];
  if (hopsToSupport === 0) return ["none needed"];
  return [`to ${supportedMinor}`, `${plural(hopsToSupport, "upgrade")}, ${plural(drainsToSupport ?? 0, "drain")}`];
}

/** The end of support that applies to this cluster, and then the other one (standard or extended). */
export function supportWords({ support, supportEnds, standardEnds, extendedEnds }: FleetRow): [string, string?] {
  if (supportEnds === null) return [support === "ended" ? "ended long ago" : "no date known"];
  const counted = `${support === "ended" ? "ended" : "ends"} ${supportEnds}`;
  if (supportEnds === standardEnds) return extendedEnds ? [counted, `extended to ${extendedEnds}`] : [counted];
  return [`extended ${counted}`, `standard to ${standardEnds}`];
}

/** The surcharge and, if it has yet to start, when it will. */
export function surchargeWords({
  extendedCostPerMonthUsd,
  comingCostPerMonthUsd,
  standardEnds,
}: FleetRow): [string?, string?] {
  if (extendedCostPerMonthUsd !== null) return [`${dollars(extendedCostPerMonthUsd)} a month`];
  return comingCostPerMonthUsd === null
    ? []
    : [undefined, `${dollars(comingCostPerMonthUsd)} a month after ${standardEnds}`];
}

export function tagsOf({ tags }: Pick<FleetRow, "tags">): string[] {
  return Object.entries(tags).map(([key, value]) => `${key}=${value}`);
}

export function nodesWords({ current, nodes }: FleetRow): string | null {
  return current === null && nodes === 0 ? null : formatNumber(nodes);
}

export function judgedWords({ judgedAt }: FleetRow): string | null {
  return judgedAt && formatInstant(judgedAt);
}

export function verdictWords({ summary, error, state }: FleetRow): string | null {
  return summary ?? error?.message ?? (state === "idle" ? "Not connected." : null);
}

/** Names the blockers, which the verdict's summary only counts. Null if there are none. */
export function blockersSentence({ blockers }: FleetRow): string | null {
  return blockers.length > 0 ? `${blockers.join("; ")}.` : null;
}
