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

/** The kernel minimum of the installed release, or of one that the plan moves to for `hop`. */
interface Demand {
  readonly release: AddonRelease;
  readonly kernel: KernelMinimum;
  readonly hop: Minor | null;
}

/** Each node is named once, under the first minimum that it misses. */
export function kernelFindings(path: AddonPath, nodes: readonly ClusterNode[]): NewFinding[] {
  const demands = demandsOf(path);
  if (demands.length === 0) return [];
  const byDemand = groupBy(nodes.filter(runsAgents), (node) =>
    demands.find(({ kernel }) => meetsKernelMinimum(node.kernel, kernel) === false),
  );
  return [...byDemand].flatMap(([demand, members]) => (demand ? tooOld(path, demand, members) : []));
}

/** The nodes whose kernel would matter, but cannot be read. */
export function withoutKernel(paths: readonly AddonPath[], nodes: readonly ClusterNode[]): ClusterNode[] {
  const matters = paths.some((path) => demandsOf(path).length > 0);
  return matters ? nodes.filter((node) => runsAgents(node) && !node.kernel.parts) : [];
}

function runsAgents(node: ClusterNode): boolean {
  return !isWindows(node) && !node.manager?.onePodPerNode;
}

function demandsOf({ addon: { definition, parts }, upgrades }: AddonPath): Demand[] {
  const today = { release: parts && releaseOf(definition, parts), hop: null };
  return [today, ...upgrades].flatMap(({ release, hop }) =>
    release?.kernel ? { release, kernel: release.kernel, hop } : [],
  );
}

function tooOld({ addon }: AddonPath, { release, kernel, hop }: Demand, nodes: readonly ClusterNode[]): NewFinding {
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
