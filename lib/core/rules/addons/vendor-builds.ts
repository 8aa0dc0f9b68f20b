// A vendor can put a fix into its build without changing the upstream version that the build reports.
import type { ClusterNode } from "@/lib/core/model/node";
import type { Platform } from "@/lib/core/model/platform";
import { UBUNTU_CONTAINERD } from "@/lib/core/reference/advisories/table";
import type { OsName } from "@/lib/core/versions/os";
import type { Version } from "@/lib/core/versions/version";
import { hasBundledRuntime } from "../nodes/node-limits";

/** These systems ship their own build of the container runtime. */
const SHIP_A_RUNTIME: ReadonlySet<OsName | null> = new Set<OsName>([
  "Amazon Linux",
  "Azure Linux",
  "Container-Optimized OS",
  "Fedora CoreOS",
  "Flatcar",
  "Garden Linux",
  "Photon OS",
  "RHEL CoreOS",
]);

/** True if anything follows major.minor.patch, other than an upstream pre-release tag such as -rc.1. */
function hasVendorsSuffix({ raw }: Version): boolean {
  return /\d\.\d+\.\d+(?!\d|-(?:alpha|beta|rc)\.\d+$|$)/.test(raw.trim());
}

export function isVendorsKubernetes(version: Version, platform: Platform, node?: ClusterNode): boolean {
  return platform.hosted || hasVendorsSuffix(version) || node?.os.name === "RHEL CoreOS";
}

export function isVendorsRuntime(node: ClusterNode, platform: Platform): boolean {
  const { runtime, os } = node;
  if (hasVendorsSuffix(runtime) || hasBundledRuntime(node, platform) || SHIP_A_RUNTIME.has(os.name)) return true;
  return os.name === "Ubuntu" && runtime.name === "containerd" && UBUNTU_CONTAINERD.includes(runtime.version ?? "");
}
