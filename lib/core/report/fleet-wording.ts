// The fleet's plan in words, the same on the page, in the terminal and in Markdown.
import type { FleetRow } from "@/lib/core/assess/fleet-schema";
import { formatNumber, listOf, plural } from "@/lib/core/common/text";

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

/** What the headline counts. Links to the Fleet screen have these ids. */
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

/** Counts what needs attention. It is green only if nothing does. */
export function fleetHeadline(rows: readonly FleetRow[]): FleetHeadline {
  // An idle context has an error if it was asked for and then given up.
  const connected = rows.filter(({ state, error }) => state !== "idle" || error !== null);
  const found = concernsOf(connected);
  const total = plural(connected.length, "cluster");
  if (found.length === 0) {
    const text = `${connected.length === 1 ? "The cluster is" : `All ${total} are`} in support`;
    const flagged = connected.reduce((sum, { flaggedNodes }) => sum + flaggedNodes, 0);
    if (flagged === 0) return { tone: "good", text };
    return { tone: "warning", text: `${text}, but ${plural(flagged, "node is", "nodes are")} flagged` };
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

export function dollars(amount: number): string {
  return `$${formatNumber(amount)}`;
}

/** No API shows a cluster's support plan, so the cost is only what it would be. Null if there is none. */
export function surchargeSentence(rows: readonly FleetRow[]): string | null {
  const costs = rows.flatMap(({ extendedCostPerMonthUsd }) => extendedCostPerMonthUsd ?? []);
  if (costs.length === 0) return null;
  const total = dollars(costs.reduce((sum, cost) => sum + cost));
  const which = costs.length === 1 ? "1 cluster is" : `${formatNumber(costs.length)} clusters are`;
  return `If ${which} on extended support, that adds ${total} a month, at the list prices of ${PRICES_AS_OF}.`;
}

export function wayBack({ hopsToSupport: hops, drainsToSupport: drains }: FleetRow): string {
  if (hops === null) return "not known";
  return hops === 0 ? "none needed" : `${plural(hops, "hop")}, ${plural(drains ?? 0, "drain")}`;
}

export function tagsOf({ tags }: FleetRow): string[] {
  return Object.entries(tags).map(([key, value]) => `${key}=${value}`);
}

/** For a table that a person reads. */
export const FLEET_COLUMNS: Readonly<Record<string, (row: FleetRow) => string | null>> = {
  Cluster: ({ label }) => label,
  Platform: ({ platform }) => platform,
  Minor: ({ current }) => current,
  Nodes: ({ current, nodes }) => (current === null && nodes === 0 ? null : formatNumber(nodes)),
  Support: ({ support }) => support,
  "Standard ends": ({ standardEnds }) => standardEnds,
  "Extended ends": ({ extendedEnds }) => extendedEnds,
  "Back to support": wayBack,
  Surcharge: ({ extendedCostPerMonthUsd: cost }) => (cost === null ? null : `${dollars(cost)} a month`),
  "As of": ({ judgedAt }) => judgedAt && `${judgedAt.slice(0, 16).replace("T", " ")} UTC`,
  Verdict: ({ summary, error, state }) => summary ?? error?.message ?? (state === "idle" ? "Not connected." : null),
};
