import { oncePer } from "@/lib/core/common/collections";

let last = 0;

/** A number above all that were given before. It orders events, which a clock that can be set back cannot. */
export function nextSerial(): number {
  return ++last;
}

/** A number that stands for this very object, and does not keep it in memory. */
export const idOf: (value: object) => number = oncePer(nextSerial);
