import type { FixedKey } from "@/lib/query/key-names";

/** In the order of the filter menu. */
export const FACET_KEYS = [
  "skew",
  "rule",
  "severity",
  "poolOrRole",
  "kubeletMinor",
  "kubelet",
  "kubeProxy",
  "kernel",
  "os",
  "runtime",
  "status",
  "role",
  "zone",
  "instanceType",
  "arch",
] as const satisfies readonly FixedKey[];
