import { oncePer } from "@/lib/core/common/collections";
import { interned } from "@/lib/core/common/interned";
import { imageDateOf } from "@/lib/core/versions/image-date";
import type { Minor } from "@/lib/core/versions/kubernetes";
import { parseOsImage } from "@/lib/core/versions/os";
import { type ClusterNode, isWindows, poolOrRole } from "./node";

/** The values that a node shares with others like it. A text is "" where the node has no value. */
export interface Traits {
  readonly pool: string;
  readonly poolOrRole: string;
  readonly roles: readonly string[];
  readonly zone: string;
  readonly instanceType: string;
  readonly arch: string;
  readonly status: string;
  readonly virtual: boolean;
  readonly kubeletMinor: Minor | null;
  readonly kubelet: string;
  readonly kernel: string;
  readonly os: string;
  readonly runtime: string;
  readonly nodeImage: string;
  readonly imageDate: string;
  readonly windows: boolean;
  readonly labelKeys: readonly string[];
}

// The key is the whole text of the traits, so two nodes share an object only if every field is equal.
const share = interned((text): Traits => {
  const traits = JSON.parse(text) as Omit<Traits, "imageDate">;
  return { ...traits, imageDate: imageDateOf(parseOsImage(traits.os), traits.nodeImage) ?? "" };
});

/** Nodes with equal traits get the same object, so that work can be cached by it and done once for all of them. */
export const traitsOf = oncePer((node: ClusterNode): Traits => {
  const traits: Omit<Traits, "imageDate"> = {
    pool: node.pool ?? "",
    poolOrRole: poolOrRole(node),
    roles: node.roles,
    zone: node.zone ?? "",
    instanceType: node.instanceType ?? "",
    arch: node.arch ?? "",
    status: node.status,
    virtual: node.virtual,
    kubeletMinor: node.kubelet.minor,
    kubelet: node.kubelet.raw,
    kernel: node.kernel.raw,
    os: node.os.raw,
    runtime: node.runtime.raw,
    nodeImage: node.nodeImage ?? "",
    windows: isWindows(node),
    labelKeys: Object.keys(node.labels),
  };
  return share(JSON.stringify(traits));
});
