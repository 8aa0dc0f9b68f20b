import type { Criteria } from "@/lib/core/assess/criteria";
import { DAY_MS } from "@/lib/core/common/durations";
import { parseCondition } from "@/lib/core/conditions/parse";
import { dayOf } from "@/lib/core/history/time";

/** Chosen so that the advisory's deadline falls within the last round of patches: only some pools met it. */
const PUBLISHED_DAYS_AGO = 32;

/** What a team would have declared for the samples: its deadlines, and a made-up advisory of the kernel. */
export function samplePatching(now: number): Pick<Criteria, "advisories" | "patchWithinDays"> {
  const affects = 'os="Ubuntu 22*" and kernel<5.15.0-161-generic or os="Container-Optimized*" and kernel<6.12.105';
  const published = dayOf(now - PUBLISHED_DAYS_AGO * DAY_MS);
  return {
    advisories: [{ id: "SAMPLE-KERNEL-1", rating: "critical", published, affects: parseCondition(affects) }],
    patchWithinDays: { critical: 15, high: 30 },
  };
}
