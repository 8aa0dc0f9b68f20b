import { oncePer } from "@/lib/core/common/collections";

let last = 0;

/** A number above all that were given before. It orders events, which a clock that can be set back cannot. */
export function nextSerial(): number {
  return ++last;
}

/** A number that identifies this object, for use in cache keys. It does not keep the object in memory. */
export const idOf: (value: object) => number = oncePer(nextSerial);
