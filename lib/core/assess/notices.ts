import { lifecycleNotices } from "@/lib/core/model/support";
import type { Assessment } from "./assessment";
import type { Criteria } from "./criteria";
import { waiverNotices } from "./waivers";

/**
 * Notices that apply to the whole inventory: old support dates, versions newer than those dates, and waivers that do
 * nothing.
 */
export function criteriaNotices(assessments: readonly Assessment[], { lifecycle, today, waivers }: Criteria): string[] {
  const minors = assessments.flatMap(({ cluster }) => cluster?.controlPlane?.newest ?? []);
  return [...lifecycleNotices(lifecycle, today, minors), ...waiverNotices(waivers, new Set(), today)];
}
