import * as z from "zod";
import { groupBy } from "@/lib/core/common/collections";
import type { Cluster } from "@/lib/core/model/cluster";
import { controlPlaneOf, type Instance } from "@/lib/core/model/control-plane";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import { differenceOf, type Found, joined, notCompared, paired } from "./change";

export const API_SERVER = "kube-apiserver";

/** `minor` is the minor that the component behaves as. If that is emulated, `version` says so. */
const instanceSchema = z.object({ component: z.string(), version: z.string(), minor: z.number() });

export const controlPlaneSchema = z.object({
  assumed: z.boolean(),
  /** The API server that answered. */
  answered: z.array(instanceSchema),
  /** The pods of all control-plane components. Empty if no API server pod is visible. */
  pods: z.array(instanceSchema),
});

type ControlPlaneVersions = z.infer<typeof controlPlaneSchema>;
type InstanceVersion = z.infer<typeof instanceSchema>;

export function controlPlaneVersionsOf({
  controlPlane,
  server,
}: Pick<Cluster, "controlPlane" | "server">): ControlPlaneVersions | null {
  if (!controlPlane) return null;
  const { apiServers, controllers, assumed } = controlPlane;
  return {
    assumed,
    answered: (controlPlaneOf(server.items[0], [])?.apiServers ?? apiServers).map(instanceVersionOf),
    pods: apiServers.some(({ pod }) => pod) ? [...apiServers, ...controllers].map(instanceVersionOf) : [],
  };
}

function instanceVersionOf({ version, minor, pod }: Instance): InstanceVersion {
  const emulation = version.minor === minor ? "" : ` emulating ${formatMinor(minor)}`;
  return { component: pod?.component ?? API_SERVER, version: version.raw + emulation, minor };
}

export function controlPlaneDifferences(
  before: ControlPlaneVersions | null,
  after: ControlPlaneVersions | null,
): Found {
  if (!before || !after) {
    return notCompared("The control plane is not compared, since one side does not show its version.");
  }
  // An image's tag can differ from the version that its server reports, so pods are compared only with pods.
  const source = before.pods.length > 0 && after.pods.length > 0 ? "pods" : "answered";
  const byMinor = before.assumed || after.assumed;
  const byComponent = (side: ControlPlaneVersions) => groupBy(side[source], ({ component }) => component);
  const textOf = (instances?: InstanceVersion[]): string | undefined =>
    instances && joined(instances.map(({ version, minor }) => (byMinor ? formatMinor(minor) : version)));
  const differences = paired(byComponent(before), byComponent(after)).flatMap(([name, from, to]) =>
    differenceOf({ kind: "control-plane", name }, "version", textOf(from), textOf(to)),
  );
  return {
    differences,
    notes: byMinor ? ["The control plane is compared by minor, since its version is only assumed on one side."] : [],
  };
}
