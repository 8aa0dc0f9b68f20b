import { capitalised } from "@/lib/core/common/text";
import type { Prediction } from "@/lib/core/rehearsal/rehearse";

export function causeOf({ obstacles }: Prediction): string {
  return obstacles.map(({ cause }) => cause).join(", and ") || "no node takes it";
}

/** The rehearsed fixes as sentences. Any one of them is enough. */
export function fixesOf({ fixes }: Pick<Prediction, "fixes">): string {
  return fixes.map((fix, index) => (index === 0 ? `${capitalised(fix)}.` : `Or ${fix}.`)).join(" ");
}
