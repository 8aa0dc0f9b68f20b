import type { KubernetesVersion, Minor } from "@/lib/core/versions/kubernetes";
import { compareTriples } from "@/lib/core/versions/version";
import type { ComponentPod } from "./component-pod";
import { isControlPlanePod, versionOfPod } from "./component-pod";
import type { ReportedVersion } from "./server-version";
import { parseServerVersion } from "./server-version";

export interface Instance {
  readonly version: KubernetesVersion;
  /** The minor that the component behaves as: its emulated version if it has one, and otherwise that of its binary. */
  readonly minor: Minor;
  readonly pod: ComponentPod | null;
}

export interface ControlPlane {
  /** Oldest first. */
  readonly apiServers: readonly [Instance, ...Instance[]];
  readonly controllers: readonly Instance[];
  readonly oldest: Minor;
  readonly newest: Minor;
  readonly minCompatibility: Minor | null;
  readonly assumed: boolean;
}

/** Null when no API server's version is known. The version is never guessed from a kubelet. */
export function controlPlaneOf(
  reported: ReportedVersion | undefined,
  componentPods: readonly ComponentPod[],
): ControlPlane | null {
  const answered = reported && parseServerVersion(reported);
  const pods = componentPods.filter(isControlPlanePod);
  // The server may report an emulated version that no pod's flags show. It is then set somewhere else, and is assumed
  // for every pod of that minor.
  const unseenEmulation = pods.some((pod) => pod.emulates !== null) ? null : answered?.emulation;

  const instances = pods.flatMap((pod): Instance[] => {
    const version = versionOfPod(pod);
    const minor = pod.emulates ?? (version.minor === answered?.binary.minor ? unseenEmulation : null) ?? version.minor;
    return minor === null ? [] : [{ version, minor, pod }];
  });
  const servers = instances.filter(({ pod }) => pod?.component === "kube-apiserver");
  const answeredMinor = answered?.emulation ?? answered?.binary.minor ?? null;
  // Mirror pods can lag behind a restart, so the server that answered always counts.
  if (answered && answeredMinor !== null && !servers.some(({ minor }) => minor === answeredMinor)) {
    servers.push({ version: answered.binary, minor: answeredMinor, pod: null });
  }

  const [first, ...rest] = servers.sort(
    (a, b) => a.minor - b.minor || compareTriples(a.version.parts ?? [0, 0, 0], b.version.parts ?? [0, 0, 0]),
  );
  if (!first) return null;
  return {
    apiServers: [first, ...rest],
    controllers: instances.filter(({ pod }) => pod?.component !== "kube-apiserver"),
    oldest: first.minor,
    newest: (rest.at(-1) ?? first).minor,
    minCompatibility: answered?.minCompatibility ?? null,
    assumed: answered?.assumed ?? false,
  };
}
