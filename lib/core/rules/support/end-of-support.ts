// What the three end-of-life rules have in common.

import { groupBy, unique } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import type { NewFinding } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import type { Support } from "@/lib/core/model/support";
import { stateOfSupport } from "@/lib/core/model/support";
import type { Day } from "@/lib/core/reference/types";
import type { Outcome } from "../rule";

/** Nodes that run the same release of Kubernetes, an OS or a runtime, and need the same fix. */
export interface Cohort {
  readonly support: Support;
  readonly nodes: readonly ClusterNode[];
  readonly fix: string;
  /** The user cannot upgrade this separately, so its finding is never more than info. */
  readonly informOnly?: boolean;
}

type Members = [ClusterNode, ...ClusterNode[]];

/** Groups nodes by their version and then by `kindOf`, so that dates are looked up once for each group. */
export function alike(
  nodes: readonly ClusterNode[],
  versionOf: (node: ClusterNode) => object,
  kindOf: (node: ClusterNode) => unknown,
): Members[] {
  // The cast is safe, since `groupBy` never makes an empty group.
  return [...groupBy(nodes, versionOf).values()].flatMap((group) => [...groupBy(group, kindOf).values()] as Members[]);
}

/** `what` starts each finding's title: "OS support ended". */
export function judgeSupport(what: string, cohorts: readonly Cohort[], today: Day): Outcome {
  const merged = mergePatchReleases(cohorts);
  const findings = merged.flatMap((cohort) => findingOf(what, cohort, today) ?? []);
  const undated = unique(
    merged.filter(({ support }) => stateOfSupport(support, today) === "unknown").map(({ support }) => support.title),
  );
  if (undated.length === 0) return { findings };
  return {
    findings,
    gap: { cause: "no-input", reason: `No end-of-support date is known for ${listOf(undated)}.` },
  };
}

function mergePatchReleases(cohorts: readonly Cohort[]): Cohort[] {
  const merged = new Map<string, Cohort>();
  for (const cohort of cohorts) {
    const key = [cohort.support.title, cohort.support.source, cohort.fix].join("\n");
    merged.set(key, { ...cohort, nodes: merged.get(key)?.nodes.concat(cohort.nodes) ?? cohort.nodes });
  }
  return [...merged.values()];
}

function findingOf(what: string, { support, nodes, fix, informOnly }: Cohort, today: Day): NewFinding | null {
  const { title, release, source } = support;
  const state = stateOfSupport(support, today);
  if (state === "supported" || state === "unknown") return null;
  const ends = (day: Day): string => `${day < today ? "ended" : "ends"} on ${day}`;
  const extended = release?.extendedEnd ? ` Extended support ${ends(release.extendedEnd)}.` : "";
  // A waiver that was written during extended support must stop applying when that ends, so the subject changes then.
  const extendedIsOver = Boolean(release?.extendedEnd && release.extendedEnd < today);
  return {
    severity: state === "ended" && !informOnly ? "warning" : "info",
    subject: extendedIsOver ? `${title} past extended support` : title,
    waivedOnlyBySubject: extendedIsOver,
    title: `${what} support ${state === "ended" ? "ended" : "ending"}`,
    variant: informOnly ? "bundled" : undefined,
    nodes,
    message: release?.end
      ? `Standard support for ${title} ${ends(release.end)}.${extended}`
      : `${title} is older than every release in the support dates, and long out of support.`,
    fix,
    source: source ?? undefined,
  };
}
