import { bundledWithId } from "@/lib/core/addons/node-advisories";
import type { Assessment } from "@/lib/core/assess/assessment";
import type { Profile } from "@/lib/core/assess/rows";
import { countNodes } from "@/lib/core/history/exposure/summary";
import type { AdvisoryTerms } from "@/lib/core/history/exposure/terms";

interface Sample {
  readonly labels: { readonly advisory: string; readonly severity: string; readonly state: string };
  readonly nodes: number;
}

/**
 * A cluster's nodes by their state, for each advisory that is declared or that affects some node. Counts of zero are
 * left out.
 */
export function advisorySamples(assessment: Assessment, advisories: readonly AdvisoryTerms[]): Sample[] {
  const open = new Set<string>();
  for (const profile of new Set(assessment.rows.map((row) => row.profile))) {
    for (const { id } of profile.advisories) open.add(id);
  }
  return advisories
    .filter(({ about }) => about.declared || open.has(about.id))
    .flatMap((terms) => {
      const { id, rating, verified } = terms.about;
      return ["overdue", "exposed", "not-compared"].map((state) => ({
        labels: { advisory: id, severity: verified ? rating : "unverified", state },
        nodes: countNodes(assessment, (profile) => stateOf(profile, terms) === state),
      }));
    })
    .filter(({ nodes }) => nodes > 0);
}

function stateOf(profile: Profile, terms: AdvisoryTerms): string | null {
  const isExposed = terms.affects(profile);
  if (!isExposed) return isExposed === null ? "not-compared" : null;
  return terms.isPastDeadline && terms.about.verified && needsFixing(profile, terms.about.id) ? "overdue" : "exposed";
}

/** False for a waived finding, and for a vendor's build, which may have a backport. Neither should fire an alert. */
function needsFixing({ findings }: Profile, id: string): boolean {
  const components = bundledWithId(id).map(({ component }) => `${component} `);
  return findings.some(
    ({ rule, subject, variant, waiver }) =>
      rule === "known-vulnerability" &&
      !waiver &&
      !variant?.includes("vendor") &&
      (subject === id || components.some((component) => subject?.startsWith(component))),
  );
}
