import { oncePer } from "@/lib/core/common/collections";

let last = 0;

/** A number that stands for this very object, and does not keep it in memory. */
export const idOf: (value: object) => number = oncePer(() => ++last);
