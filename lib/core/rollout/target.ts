import { least } from "@/lib/core/common/collections";
import { Problem } from "@/lib/core/common/problem";
import type { Cluster } from "@/lib/core/model/cluster";
import { parseServerVersion } from "@/lib/core/model/server-version";
import { formatMinor, type KubernetesVersion, type Minor } from "@/lib/core/versions/kubernetes";
import { compareNatural } from "@/lib/core/versions/version";

/** A version to reach, as exact as it was given: a minor, a patch, or a vendor's build of a patch. */
export interface Aim {
  readonly minor: Minor;
  readonly patch: number | null;
  /** With its separator: "-gke.1200", "+k3s1". */
  readonly build: string | null;
}

/** What an upgrade asks of the nodes and of the control plane. */
export interface Target {
  readonly nodes: Aim;
  readonly controlPlane: Aim;
}

/** "ahead" is a later minor. A later patch or build of the target's minor has reached it. */
export type Standing = "reached" | "behind" | "ahead" | "unknown";

const VERSION = /^v?1\.(\d{1,3})(?:\.(\d{1,6})([-+][\w.+-]{1,60})?)?$/;
/** A build that is named after a commit is neither older nor newer than another. */
const COMMIT = /[-+][0-9a-f]{7,}$/;
/** Amazon releases the control plane, the node images and kube-proxy apart, each with patches of its own. */
const RELEASED_APART = /-eks-|-eksbuild\./;

function aimIn(text: string): Aim | null {
  const [, minor, patch, build] = VERSION.exec(text.trim()) ?? [];
  return minor ? { minor: Number(minor), patch: patch ? Number(patch) : null, build: build ?? null } : null;
}

export function parseAim(text: string): Aim {
  const aim = aimIn(text);
  if (aim) return aim;
  throw new Problem(
    "bad-target",
    `"${text}" is not a Kubernetes version.`,
    "Give a minor such as 1.34, a patch such as 1.34.3, or a build such as 1.34.3-gke.1200.",
  );
}

export function formatAim({ minor, patch, build }: Aim): string {
  return `${formatMinor(minor)}${patch === null ? "" : `.${patch}`}${build ?? ""}`;
}

export function standingOf(version: KubernetesVersion, aim: Aim): Standing {
  if (version.minor === null) return "unknown";
  if (version.minor !== aim.minor) return version.minor < aim.minor ? "behind" : "ahead";
  if (aim.patch === null) return "reached";
  const { patch, build } = exactly(version);
  if (patch === null) return "unknown";
  if (patch !== aim.patch) return patch < aim.patch ? "behind" : "reached";
  if (aim.build === null || aim.build === build) return "reached";
  return areOrdered(build, aim.build) && compareNatural(build ?? "", aim.build) > 0 ? "reached" : "behind";
}

/** A control plane's images are tagged in their own way, so its build counts only where it is of the target's series. */
export function controlPlaneStanding(version: KubernetesVersion, aim: Aim): Standing {
  return standingOf(version, areOrdered(exactly(version).build, aim.build) ? aim : { ...aim, build: null });
}

/** No vendor gives kube-proxy's image the node's build, and Amazon not even its patch. */
export function kubeProxyStanding(version: KubernetesVersion, { controlPlane: { minor, patch } }: Target): Standing {
  return standingOf(version, { minor, patch: RELEASED_APART.test(version.raw) ? null : patch, build: null });
}

/** With nothing asked, it is the control plane's version, or the newest kubelet of that minor if that is newer still. */
export function targetOf({ server, controlPlane, realNodes }: Cluster, asked: Aim | null): Target | null {
  if (asked) return { nodes: asked, controlPlane: asked };
  const kubelets = [...new Set(realNodes.map(({ kubelet }) => kubelet))];
  const servers = [
    ...(controlPlane?.apiServers.map(({ version }) => version) ?? []),
    ...server.items.map((reported) => parseServerVersion(reported).binary),
  ];
  const minor = controlPlane?.newest ?? newestOf(kubelets)?.minor;
  if (minor === undefined) return null;

  const ofMinor = (versions: KubernetesVersion[]): KubernetesVersion[] =>
    versions.filter((each) => each.minor === minor);
  const wholeMinor: Aim = { minor, patch: null, build: null };
  const ofServers = newestOf(ofMinor(servers)) ?? wholeMinor;
  const ofKubelets = newestOf(ofMinor(kubelets)) ?? wholeMinor;
  const isApart = kubelets.some(({ raw }) => RELEASED_APART.test(raw));
  const nodes = isApart || (ofKubelets.patch ?? -1) >= (ofServers.patch ?? -1) ? ofKubelets : ofServers;
  const serverLeads = areOrdered(ofServers.build, nodes.build) && compareAims(ofServers, nodes) > 0;
  return { nodes: serverLeads ? ofServers : nodes, controlPlane: ofServers };
}

function exactly({ raw, minor, parts }: KubernetesVersion): Aim {
  const patch = /^v?\d+\.\d+\.\d/.test(raw.trim()) ? (parts?.[2] ?? null) : null;
  return aimIn(raw) ?? { minor: minor ?? 0, patch, build: null };
}

/** It keeps a build only where builds count up. */
function newestOf(versions: readonly KubernetesVersion[]): Aim | undefined {
  const aims = versions.filter(({ minor }) => minor !== null).map(exactly);
  const newest = least(aims, (a, b) => compareAims(b, a));
  const counts = (build: string | null): boolean => /^[-+][a-z]/.test(build ?? "") && !COMMIT.test(build ?? "");
  return newest && (counts(newest.build) ? newest : { ...newest, build: null });
}

function compareAims(a: Aim, b: Aim): number {
  return a.minor - b.minor || (a.patch ?? -1) - (b.patch ?? -1) || compareNatural(a.build ?? "", b.build ?? "");
}

/** Whether they differ only in their numbers, as "-gke.900" and "-gke.1200" do. */
function areOrdered(a: string | null, b: string | null): boolean {
  if (a === null || b === null || COMMIT.test(a) || COMMIT.test(b)) return false;
  return a.replace(/\d+/g, "0") === b.replace(/\d+/g, "0");
}
