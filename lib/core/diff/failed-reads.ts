import { unique } from "@/lib/core/common/collections";
import type { Capture } from "@/lib/core/evidence/capture";
import { isWithheld, lackOf } from "@/lib/core/model/evidence";

/**
 * Why reads of this capture went wrong. Such a capture is no side to compare, since it hides changes that another try
 * could show. That is not so for a kind that is forbidden, nor for /metrics, which many gateways never pass on.
 */
export function failedReadsOf({ evidence: { deprecatedApis: _, ...lists } }: Capture): string[] {
  const lacks = Object.values(lists).flatMap((kind) => lackOf(kind) ?? []);
  return unique(lacks.filter((lack) => !isWithheld(lack)).map(({ reason }) => reason));
}
