import type { Minor } from "@/lib/core/versions/kubernetes";
import { formatMinor } from "@/lib/core/versions/kubernetes";

/** The newest minor whose release notes the rules have been checked against. Downloaded dates do not move it. */
export const REVIEWED_UP_TO: Minor = 38;

/** A change that stops a kubelet, and that no API shows in advance. */
export interface ReleaseNote {
  readonly minor: Minor;
  readonly text: string;
}

function removedFlags(minor: Minor, flags: string): ReleaseNote {
  return {
    minor,
    text: `A ${formatMinor(minor)} kubelet exits if it is given ${flags}. Check the kubelet's flags first.`,
  };
}

// From the pull requests and changelogs of kubernetes/kubernetes.
export const RELEASE_NOTES: readonly ReleaseNote[] = [
  removedFlags(24, "--network-plugin, --cni-bin-dir, --cni-conf-dir or another flag of dockershim"),
  removedFlags(26, "--logtostderr, --log-dir or another flag of klog"),
  removedFlags(27, "--container-runtime"),
  removedFlags(31, "--keep-terminated-pod-volumes"),
  removedFlags(34, "--cloud-config or --register-schedulable"),
  {
    minor: 35,
    text: "A 1.35 kubelet exits if it is given --pod-infra-container-image. kubeadm 1.35 takes it out of kubeadm-flags.env; take it out of any other file that sets the kubelet's flags.",
  },
  {
    minor: 37,
    text: "A 1.37 kubelet is reported to exit if it is given --containerd or another flag of cAdvisor. Check the kubelet's flags first.",
  },
];
