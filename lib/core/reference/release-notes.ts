import { listOf } from "@/lib/core/common/text";
import type { Minor } from "@/lib/core/versions/kubernetes";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import { FLAG_REMOVALS } from "./removed-flags";

/**
 * The newest minor whose release notes the rules have been checked against. Downloading newer support dates does not
 * raise it.
 */
export const REVIEWED_UP_TO: Minor = 38;

export const CGROUP_V1_REFUSED_AT: Minor = 35;
/** On a node, this prints cgroup2fs for cgroup v2. */
export const CGROUP_PROBE = "stat -fc %T /sys/fs/cgroup/";

/** A change that stops a kubelet, and that no API shows in advance. */
export interface ReleaseNote {
  readonly minor: Minor;
  readonly text: string;
}

const REMOVED_KUBELET_FLAGS: readonly ReleaseNote[] = FLAG_REMOVALS.filter(({ components }) =>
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

/** From Kubernetes' previews of these releases. */
const ANNOUNCED: readonly ReleaseNote[] = [
  { minor: 37, text: "A 1.37 kubelet was announced to refuse static pods that use a Secret or a ConfigMap." },
  {
    minor: 38,
    text: "A 1.38 kubelet was announced to refuse cgroupDriver in its configuration. Check the release notes first.",
  },
];

export const RELEASE_NOTES: readonly ReleaseNote[] = [...REMOVED_KUBELET_FLAGS, ...ANNOUNCED];
