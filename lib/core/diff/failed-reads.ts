import { unique } from "@/lib/core/common/collections";
import type { Capture } from "@/lib/core/evidence/capture";
import { isWithheld, lackOf } from "@/lib/core/model/evidence";

/**
 * The reasons why reads of this capture failed. Such a capture should not be compared, since a retry could show more
 * changes. A forbidden kind does not count, nor does /metrics, which many gateways block.
 */
export function failedReadsOf({ evidence: { deprecatedApis: _, ...lists } }: Capture): string[] {
  const lacks = Object.values(lists).flatMap((kind) => lackOf(kind) ?? []);
  return unique(lacks.filter((lack) => !isWithheld(lack)).map(({ reason }) => reason));
}
