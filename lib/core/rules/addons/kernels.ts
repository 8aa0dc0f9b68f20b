import { dated } from "@/lib/core/addons/wording";
import { groupBy } from "@/lib/core/common/collections";
import type { NewFinding } from "@/lib/core/model/finding";
import { type ClusterNode, isWindows } from "@/lib/core/model/node";
import type { AddonRelease, KernelMinimum } from "@/lib/core/reference/addons/definition";
import { releaseOf } from "@/lib/core/reference/addons/fit";
import { meetsKernelMinimum } from "@/lib/core/reference/addons/kernel";
import { formatMinor, type Minor } from "@/lib/core/versions/kubernetes";
import { subjectOf, variantOf } from "./cohorts";
import type { AddonPath } from "./path";

/** The kernel minimum of a release that the plan installs for `hop`, or of the installed release if `hop` is null. */
interface KernelNeed {
  readonly release: AddonRelease;
  readonly kernel: KernelMinimum;
  readonly hop: Minor | null;
}

/** Each node is named once, under the first minimum that it misses. */
export function kernelFindings(path: AddonPath, nodes: readonly ClusterNode[]): NewFinding[] {
  const needs = kernelNeedsOf(path);
  if (needs.length === 0) return [];
  const byNeed = groupBy(nodes.filter(runsAgents), (node) =>
    needs.find(({ kernel }) => meetsKernelMinimum(node.kernel, kernel) === false),
  );
  return [...byNeed].flatMap(([need, members]) => (need ? tooOld(path, need, members) : []));
}

/** The nodes whose kernel would matter, but cannot be read. */
export function withoutKernel(paths: readonly AddonPath[], nodes: readonly ClusterNode[]): ClusterNode[] {
  const matters = paths.some((path) => kernelNeedsOf(path).length > 0);
  return matters ? nodes.filter((node) => runsAgents(node) && !node.kernel.parts) : [];
}

function runsAgents(node: ClusterNode): boolean {
  return !isWindows(node) && !node.manager?.onePodPerNode;
}

function kernelNeedsOf({ addon: { definition, parts }, upgrades }: AddonPath): KernelNeed[] {
  const today = { release: parts && releaseOf(definition, parts), hop: null };
  return [today, ...upgrades].flatMap(({ release, hop }) =>
    release?.kernel ? { release, kernel: release.kernel, hop } : [],
  );
}

function tooOld({ addon }: AddonPath, { release, kernel, hop }: KernelNeed, nodes: readonly ClusterNode[]): NewFinding {
  const { title } = addon.definition;
  const planned = hop === null ? "" : `, which Kubernetes ${formatMinor(hop)} calls for,`;
  const doubt = release.unverified ? " (unverified)" : "";
  return {
    severity: addon.provider === null ? "warning" : "info",
    subject: subjectOf(addon),
    objects: addon.objects,
    variant: [variantOf(addon), `kernel for ${release.since}`].filter(Boolean).join(":"),
    title: "Kernel too old for an add-on",
    nodes,
    at: hop ?? undefined,
    message: dated(
      `${title} ${release.since}${planned} needs Linux ${kernel.linux} or later, or the 4.18 kernel of RHEL ${kernel.rhel8.release} or later${doubt}.`,
      addon,
    ),
    fix: hop === null ? "Upgrade the kernel." : `Upgrade the kernel before ${title} moves to ${release.since}.`,
    source: kernel.source,
  };
}
