import { listOf } from "@/lib/core/common/text";
import type { Minor } from "@/lib/core/versions/kubernetes";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import { FLAG_REMOVALS } from "./removed-flags";

/** The newest minor whose release notes the rules have been checked against. Downloaded dates do not move it. */
export const REVIEWED_UP_TO: Minor = 38;

/** A change that stops a kubelet, and that no API shows in advance. */
export interface ReleaseNote {
  readonly minor: Minor;
  readonly text: string;
}

export const RELEASE_NOTES: readonly ReleaseNote[] = FLAG_REMOVALS.filter(({ components }) =>
  components.includes("kubelet"),
).map(({ removed, flags, note, unverified }) => ({
  minor: removed,
  text: [
    `A ${formatMinor(removed)} kubelet ${unverified ? "is reported to refuse" : "refuses"} ${listOf(flags, flags.length)}.`,
    note ?? [],
    "Check the kubelet's flags first, or it may not start.",
  ]
    .flat()
    .join(" "),
}));
