import type { Row } from "@/lib/assess/assessment";
import { unique } from "@/lib/common/collections";
import { VERSION_KEYS, type VersionKey } from "@/lib/model/components";
import { poolOrRole } from "@/lib/model/node";
import { SKEW_STATES } from "@/lib/model/skew";
import { labelValue } from "@/lib/model/wire";
import { formatMinorOrNull } from "@/lib/versions/kubernetes";
import { compareNatural } from "@/lib/versions/version";
import { type FixedKey, isLabelKey, type Key, LABEL_PREFIX } from "./key-names";

/** A row's value for a key: "" where it has none, and a list for roles and rules. */
export type Reader = (row: Row) => string | readonly string[];

export const VERSION_READERS: Record<VersionKey, (row: Row) => string> = {
  kubelet: ({ node }) => node.kubelet.raw,
  kubeProxy: ({ kubeProxy }) => kubeProxy.version.raw,
  kernel: ({ node }) => node.kernel.raw,
  os: ({ node }) => node.os.raw,
  runtime: ({ node }) => node.runtime.raw,
};

export function stackOf(row: Row): string {
  return VERSION_KEYS.map((key) => VERSION_READERS[key](row) || "-").join(" | ");
}

export function rulesOf({ flags }: Row, waived: boolean): string[] {
  return unique(flags.filter(({ waiver }) => Boolean(waiver) === waived).map(({ rule }) => rule));
}

const READERS: Record<FixedKey, Reader> = {
  ...VERSION_READERS,
  cluster: (row) => row.cluster,
  name: ({ node }) => node.name,
  pool: ({ node }) => node.pool ?? "",
  poolOrRole: ({ node }) => poolOrRole(node),
  role: ({ node }) => (node.roles.length > 0 ? node.roles : ""),
  zone: ({ node }) => node.zone ?? "",
  instanceType: ({ node }) => node.instanceType ?? "",
  arch: ({ node }) => node.arch ?? "",
  status: ({ node }) => node.status,
  skew: (row) => row.skew,
  kubeletMinor: ({ node }) => formatMinorOrNull(node.kubelet.minor) ?? "",
  stack: stackOf,
  rule: (row) => (row.worst === null ? "" : rulesOf(row, false)),
  severity: (row) => row.worst ?? "",
};

export function readerOf(key: Key): Reader {
  if (!isLabelKey(key)) return READERS[key];
  const label = key.slice(LABEL_PREFIX.length);
  return ({ node }) => labelValue(node.labels, label) ?? "";
}

export function valuesOf(read: Reader, row: Row): readonly string[] {
  const value = read(row);
  return typeof value === "string" ? [value] : value;
}

const RANKED: Partial<Record<Key, readonly string[]>> = {
  skew: SKEW_STATES,
  severity: ["info", "warning", "confirm", "blocker"],
};

/** Ascending, with numbers by value and "none" last. */
export function orderOf(key: Key): (a: string, b: string) => number {
  const ranks = RANKED[key];
  const bare = (value: string): string => value.replace(/^v(?=\d)/, "");
  return (a, b) => {
    if (a === "" || b === "") return Number(a === "") - Number(b === "");
    return ranks ? ranks.indexOf(a) - ranks.indexOf(b) : compareNatural(bare(a), bare(b));
  };
}
