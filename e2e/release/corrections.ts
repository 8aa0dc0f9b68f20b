// The pinned answers that were wrong and are corrected on purpose. CHANGELOG.md has the upgrade step for each.
import type { ChangedFact } from "./pin";

export interface Correction {
  readonly releases: readonly string[];
  readonly reason: string;
  readonly changes: readonly ChangedFact[];
}

/** A check that exited 0 now exits 3. `upgrade` is for one that prints its verdict as JSON. */
function nowUnknown(question: string, upgrade?: string): ChangedFact[] {
  const exit = { question, was: "exit 0", now: "exit 3" };
  return upgrade ? [exit, { question, was: `ready ${upgrade}`, now: `unknown ${upgrade}` }] : [exit];
}

export const CORRECTIONS: readonly Correction[] = [
  {
    releases: ["0.1.0", "0.2.0"],
    reason: "These files lack the ResourceQuotas, which could refuse an evicted pod. Missing evidence is never ready.",
    changes: [
      ...nowUnknown("check -f ready.txt.gz"),
      ...nowUnknown("check -f ready.txt.gz -o json", "from 1.34 to 1.35"),
      ...nowUnknown("check -f ready.txt.gz -o junit"),
      ...nowUnknown("check -f ready.txt.gz -o script"),
      ...nowUnknown("check -f ready.txt.gz --target 1.36 --strategy lockstep -o json", "from 1.34 to 1.36"),
      ...nowUnknown("check -f ready.txt.gz --as-of 2027-04-01"),
      ...nowUnknown("check -f ready.txt.gz --require-all --scripts"),
      ...nowUnknown("check -f ready.json.gz -o json", "from 1.34 to 1.35"),
    ],
  },
  {
    releases: ["0.1.0", "0.2.0"],
    reason: "These files lack the admission policies, and the older one the webhooks. Either could refuse a cordon.",
    changes: nowUnknown(
      "check -f ready.txt.gz --target current --policy upstream --request-timeout 5s -o json",
      "from 1.34 to 1.34",
    ),
  },
];
