// The page imports this file too. So a value that needs rules or reference data is worked out in the `Profile`, not
// here.

import type { Profile } from "@/lib/core/assess/rows";
import { unique } from "@/lib/core/common/collections";
import { RATINGS } from "@/lib/core/common/rating";
import { plural } from "@/lib/core/common/text";
import { VERSION_KEYS, type VersionKey } from "@/lib/core/model/components";
import { SEVERITIES } from "@/lib/core/model/finding";
import { labelValue } from "@/lib/core/model/labels";
import { SERVICE_STATES, serviceStateOf } from "@/lib/core/model/service";
import { SKEW_STATES } from "@/lib/core/model/skew";
import { sortOrderOfKernels } from "@/lib/core/versions/kernel-build";
import { formatMinorOrNull } from "@/lib/core/versions/kubernetes";
import { type Column, shared } from "./column";

export const VERSION_READERS: Record<VersionKey, (profile: Profile) => string> = {
  kubelet: ({ traits }) => traits.kubelet,
  kubeProxy: ({ kubeProxy }) => kubeProxy.version.raw,
  kernel: ({ traits }) => traits.kernel,
  os: ({ traits }) => traits.os,
  runtime: ({ traits }) => traits.runtime,
};

const DETAIL = { search: "anywhere", facet: true, table: "offered" } as const;
const VERSION = { search: "anywhere", facet: true, table: "shown", look: "version", none: "not reported" } as const;

/**
 * Tables and menus list the columns in this order, and so do the last columns of the CSV. Add a new column at the end.
 */
export const COLUMNS = {
  cluster: shared({ title: "Cluster", read: ({ cluster }) => cluster, table: "offered" }),
  name: { title: "Name", read: ({ node }) => node.name, search: "anywhere", terminal: "NAME", csv: "name" },
  pool: shared({ title: "Pool label", read: ({ traits }) => traits.pool, csv: "pool" }),
  poolOrRole: shared({
    title: "Pool",
    read: ({ traits }) => traits.poolOrRole,
    search: "anywhere",
    facet: true,
    table: "offered",
    terminal: "POOL",
  }),
  status: shared({
    ...DETAIL,
    title: "Status",
    read: ({ traits }) => traits.status,
    terminal: "STATUS",
    csv: "status",
  }),
  role: shared({
    ...DETAIL,
    title: "Role",
    facet: false,
    read: ({ traits }) => traits.roles,
    text: ({ traits }) => traits.roles.join(", "),
    csv: "roles",
  }),
  zone: shared({ ...DETAIL, title: "Zone", read: ({ traits }) => traits.zone, csv: "zone" }),
  instanceType: shared({
    ...DETAIL,
    title: "Instance type",
    read: ({ traits }) => traits.instanceType,
    csv: "instance_type",
  }),
  arch: shared({ ...DETAIL, title: "Architecture", read: ({ traits }) => traits.arch, csv: "architecture" }),
  skew: shared({
    title: "Skew",
    read: ({ skew }) => skew,
    text: ({ skew, traits }) => (traits.virtual ? "virtual" : skew),
    note: ({ skew, policy }) => (policy === "outside" && !skew.startsWith("too-") ? "kube-proxy outside" : ""),
    values: SKEW_STATES,
    worstFirst: ["too-old", "too-new", "unknown", "at-limit", "behind", "current"],
    search: "anywhere",
    facet: true,
    table: "shown",
    look: "skew",
    terminal: "SKEW",
    csv: "skew",
  }),
  severity: shared({
    title: "Severity",
    read: ({ worst }) => worst ?? "",
    text: ({ findings }) => unique(findings.filter(({ waiver }) => !waiver).map(({ title }) => title)),
    values: SEVERITIES.toReversed(),
    worstFirst: SEVERITIES,
    search: "anywhere",
    table: "shown",
    look: "findings",
  }),
  kubelet: shared({
    ...VERSION,
    title: "Kubelet",
    read: VERSION_READERS.kubelet,
    aside: ({ patchLag }) => (patchLag?.behind ? `${plural(patchLag.behind, "patch", "patches")} behind` : ""),
    terminal: "KUBELET",
    csv: "kubelet_version",
  }),
  kubeletMinor: shared({
    title: "Kubelet minor",
    read: ({ traits }) => formatMinorOrNull(traits.virtual ? null : traits.kubeletMinor) ?? "",
    none: "unknown or virtual",
  }),
  kubeProxy: shared({
    ...VERSION,
    title: "kube-proxy",
    read: VERSION_READERS.kubeProxy,
    text: ({ kubeProxy }) => kubeProxy.version.raw.replace(/^(sha\d+:.{12}).*/, "$1") || kubeProxy.source,
    note: ({ kubeProxy }) => (kubeProxy.source === "node-info" ? "unverified" : ""),
    none: "none or unknown",
    terminal: "KUBE-PROXY",
    csv: "kube_proxy_version",
  }),
  kernel: shared({
    ...VERSION,
    title: "Kernel",
    read: VERSION_READERS.kernel,
    order: sortOrderOfKernels,
    terminal: "KERNEL",
    csv: "kernel_version",
  }),
  os: shared({ ...VERSION, title: "OS image", read: VERSION_READERS.os, terminal: "OS-IMAGE", csv: "os_image" }),
  runtime: shared({
    ...VERSION,
    title: "Runtime",
    read: VERSION_READERS.runtime,
    terminal: "RUNTIME",
    csv: "container_runtime_version",
  }),
  stack: shared({
    title: "All five versions",
    read: (profile) => VERSION_KEYS.map((key) => VERSION_READERS[key](profile) || "-").join(" | "),
    note: ({ kubeProxy }) => (kubeProxy.source === "node-info" ? "kube-proxy unverified" : ""),
  }),
  rule: shared({
    title: "Finding",
    read: (profile) => rulesOf(profile, false),
    search: "anywhere",
    facet: true,
    terminal: "FINDINGS",
    csv: "findings",
  }),
  policy: shared({
    title: "Skew policy",
    read: ({ policy }) => policy,
    values: ["within", "outside", "unknown", "virtual"] satisfies Profile["policy"][],
  }),
  support: shared({
    title: "Support",
    read: (profile) => (isPastSupport(profile) ? "ended" : ""),
    none: "not known to have ended",
    values: ["ended"],
  }),
  controlPlane: shared({
    title: "Control plane",
    read: ({ controlPlane }) => formatMinorOrNull(controlPlane) ?? "",
    none: "unknown",
  }),
  nodeImage: shared({
    ...DETAIL,
    title: "Node image",
    read: ({ traits }) => traits.nodeImage,
    search: "start",
    look: "version",
    csv: "node_image",
  }),
  patchesBehind: shared({
    title: "Patches behind",
    read: ({ patchLag }) => String(patchLag?.behind ?? ""),
    none: "unknown",
    table: "offered",
    csv: "patches_behind",
  }),
  advisory: shared({
    ...DETAIL,
    title: "Advisories",
    read: ({ advisories }) => advisories.map(({ id }) => id),
    text: ({ advisories: [worst, ...rest] }) =>
      worst ? `${rest.length + 1}, ${worst.verified ? worst.rating : "unverified"}` : "",
    // Sorts by the worst rating and then by the number of advisories, which sorting by id would not show.
    rank: ({ advisories: [worst, ...rest] }) =>
      worst ? `${worst.verified ? RATINGS.length - RATINGS.indexOf(worst.rating) : 0} ${rest.length}` : "",
    search: "start",
    csv: "advisories",
  }),
  service: { title: "Service", read: ({ node }) => serviceStateOf(node), values: SERVICE_STATES },
  imageDate: shared({
    title: "Image date",
    read: ({ traits }) => traits.imageDate,
    none: "not shown",
    table: "offered",
    csv: "image_date",
  }),
} satisfies Record<string, Column>;

export function rulesOf({ findings }: Profile, waived: boolean): string[] {
  return unique(findings.filter(({ waiver }) => Boolean(waiver) === waived).map(({ rule }) => rule));
}

/** True if the node's Kubernetes, OS or runtime is past standard support, and that finding is not waived. */
export function isPastSupport({ findings }: Profile): boolean {
  return findings.some(({ title, waiver }) => !waiver && title.endsWith("support ended"));
}

/**
 * Stands for a label with an empty value, such as a role's, which differs from an absent label. No label value can
 * contain brackets.
 */
const EMPTY_LABEL = "(empty)";

export function labelColumn(label: string): Column {
  return {
    title: label,
    read: ({ node }) => {
      const value = labelValue(node.labels, label);
      return value === "" ? EMPTY_LABEL : (value ?? "");
    },
  };
}
