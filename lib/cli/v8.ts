// V8's defaults suit neither a long run over much data nor a very short one.
import { setFlagsFromString } from "node:v8";

/** Collects garbage sooner. By default V8 lets the heap grow to several times the live data. */
export function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=40");
}

/** In a run of a second or so, the optimising compiler uses more CPU than it saves. */
export function skipOptimising(): void {
  setFlagsFromString("--no-opt");
}
