import { least, unique } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import { type ComponentPod, versionOfPod } from "@/lib/core/model/component-pod";
import { complete, type Evidence, missing } from "@/lib/core/model/evidence";
import { parseServerVersion, type ReportedVersion } from "@/lib/core/model/server-version";
import { type Minor, parseKubernetesVersion } from "@/lib/core/versions/kubernetes";
import { compareNatural } from "@/lib/core/versions/version";
import { quoted } from "./refusals";

interface Choice {
  readonly server: Evidence<ReportedVersion>;
  readonly notices: readonly string[];
}

const NOT_IN_FILES =
  "The files do not give the control plane's version. Add the output of kubectl version, with its Server Version, " +
  "or pass --control-plane.";

/** The control plane's version as the files state it. It is never guessed. */
export function serverInFiles(inFiles: readonly ReportedVersion[]): Choice {
  const stated = distinct(inFiles);
  const versions = describe(stated);
  const oldest = oldestOf(stated);
  if (!oldest) return { server: missing("no-input", NOT_IN_FILES), notices: [] };
  if (stated.some((server) => minorOf(server) !== minorOf(oldest))) {
    const reason = `The files give several control planes: ${versions}. Bring one cluster's, or pass --control-plane.`;
    return { server: missing("no-input", reason), notices: [reason] };
  }
  const several = `The files give several builds of the control plane: ${versions}. The oldest counts.`;
  return { server: complete([oldest]), notices: stated.length > 1 ? [several] : [] };
}

/** Uses the version that a person gave instead of the files'. API server pods in the files still count for skew. */
export function givenServer(
  inFiles: readonly ReportedVersion[],
  given: ReportedVersion,
  pods: readonly ComponentPod[],
): Choice {
  const stated = distinct(inFiles);
  // A given "1.33" agrees with the files' v1.33.5-eks-113cf36, and the fuller version is then used.
  const compared = namesPatch(given) ? patchOf : minorOf;
  const agreeing = stated.filter((server) => compared(server) === compared(given));
  const override = `The control plane is taken to be ${given.gitVersion}, as given, though the files say ${describe(stated)}.`;
  return {
    server: complete([oldestOf(agreeing) ?? given]),
    notices: [...(agreeing.length < stated.length ? [override] : []), ...contradictingPods(given, pods)],
  };
}

/** A bare minor, as from OpenShift's ClusterVersion, adds nothing to a full version of that minor. */
function distinct(servers: readonly ReportedVersion[]): ReportedVersion[] {
  const detailed = new Set(servers.filter(namesPatch).map(minorOf));
  return servers.filter((server) => namesPatch(server) || !detailed.has(minorOf(server)));
}

function describe(servers: readonly ReportedVersion[]): string {
  return listOf(servers.map(({ gitVersion }) => quoted(gitVersion)));
}

function minorOf(server: ReportedVersion): Minor | null {
  const { emulation, binary } = parseServerVersion(server);
  return emulation ?? binary.minor;
}

function patchOf({ gitVersion }: ReportedVersion): string | null {
  return parseKubernetesVersion(gitVersion).version;
}

function namesPatch({ gitVersion }: ReportedVersion): boolean {
  return /^v1\.\d+\./.test(gitVersion);
}

function oldestOf(servers: readonly ReportedVersion[]): ReportedVersion | undefined {
  return least(servers, (a, b) => compareNatural(a.gitVersion, b.gitVersion));
}

/** A notice if API server pods in the files contradict the version that was given. Those pods still count. */
function contradictingPods(given: ReportedVersion, pods: readonly ComponentPod[]): string[] {
  const others = pods
    .filter(({ component }) => component === "kube-apiserver")
    .map((pod) => ({ version: versionOfPod(pod), emulates: pod.emulates }))
    .filter(({ version, emulates }) => version.minor !== null && (emulates ?? version.minor) !== minorOf(given))
    .map(({ version }) => quoted(version.raw));
  if (others.length === 0) return [];
  return [
    `The files hold API server pods at ${listOf(unique(others))}. Skew is judged against those as well as ${given.gitVersion}.`,
  ];
}
