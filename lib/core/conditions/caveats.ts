import { unique } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import type { Traits } from "@/lib/core/model/traits";
import { parseKernelBuild } from "@/lib/core/versions/kernel-build";
import { type OsName, parseOsImage } from "@/lib/core/versions/os";
import { type Condition, isEquality, isPlainVersion } from "./condition";
import { matchesPattern, namesStream } from "./truth";

/**
 * These systems backport fixes to their kernels, so the upstream version number does not show whether a fix is there.
 */
const BACKPORTING: ReadonlySet<OsName | null> = new Set<OsName>([
  "Ubuntu",
  "Ubuntu Core",
  "Debian",
  "Amazon Linux",
  "RHEL",
  "RHEL CoreOS",
  "CentOS",
  "CentOS Stream",
  "CentOS Stream CoreOS",
  "Rocky Linux",
  "AlmaLinux",
  "Oracle Linux",
  "SLES",
  "SLE Micro",
]);

/** Warnings for a condition whose result on these nodes could mislead, such as one that ignores backported fixes. */
export function caveatsOf(condition: Condition, nodes: readonly Traits[]): string[] {
  return unique(
    condition.flat().flatMap(({ subject, operator, value }) => {
      if (subject === "kernel") return isPlainVersion(value) ? backports(nodes) : otherStreams(condition, nodes);
      const isText = (subject === "os" || subject === "nodeImage") && isEquality(operator);
      return isText ? wildcardHint(value, unique(nodes.map((traits) => traits[subject]))) : [];
    }),
  );
}

function backports(nodes: readonly Traits[]): string[] {
  const vendors = unique(nodes.map(({ os }) => parseOsImage(os).name)).flatMap((name) =>
    name && BACKPORTING.has(name) ? name : [],
  );
  if (vendors.length === 0) return [];
  return [
    `On ${listOf(vendors.sort())} a kernel's first three numbers do not show backported fixes. Compare whole builds, as uname -r prints them.`,
  ];
}

function otherStreams(condition: Condition, nodes: readonly Traits[]): string[] {
  const unnamed = unique(nodes.map(({ kernel }) => kernel)).filter((kernel) => !namesStream(condition, kernel));
  const examples = new Map(unnamed.sort().map((kernel) => [parseKernelBuild(kernel)?.stream, kernel]));
  examples.delete(undefined);
  if (examples.size === 0) return [];
  return [`The condition names no kernel build that can be compared with ${listOf([...examples.values()])}.`];
}

function wildcardHint(pattern: string, texts: readonly string[]): string[] {
  const matchesAny = (tried: string): boolean => texts.some((text) => matchesPattern(text, tried));
  if (matchesAny(pattern) || !matchesAny(`${pattern}*`)) return [];
  return [`No node reports exactly "${pattern}". For all that begin with it, write "${pattern}*".`];
}
