import type { NodeFilter } from "./filter";
import { OUT_OF_REACH } from "./volume-binding";

/** Older volumes name their zones in a label, where newer ones have a node affinity. */
export const volumeZone: NodeFilter = {
  name: "VolumeZone",
  looksAt: "node",
  passes: ({ volumes }, { original: { zone } }) =>
    zone === null || volumes.every(({ zones }) => zones.length === 0 || zones.includes(zone)),
  explain: () => OUT_OF_REACH,
};
