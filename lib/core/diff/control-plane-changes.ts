import { groupBy } from "@/lib/core/common/collections";
import type { Cluster } from "@/lib/core/model/cluster";
import type { ControlPlane, Instance } from "@/lib/core/model/control-plane";
import { controlPlaneOf } from "@/lib/core/model/control-plane";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import { differenceOf, type Found, joined, notCompared, paired } from "./change";

export const API_SERVER = "kube-apiserver";

export function controlPlaneDifferences(before: Cluster, after: Cluster): Found {
  // An image's tag can differ from what its server answers, so pods are compared only with pods.
  const withPods = [before, after].every(({ controlPlane }) => controlPlane?.apiServers.some(({ pod }) => pod));
  const [old, now] = [before, after].map((cluster) =>
    withPods ? cluster.controlPlane : (controlPlaneOf(cluster.server.items[0], []) ?? cluster.controlPlane),
  );
  if (!old || !now) return notCompared("The control plane is not compared, since a side does not show its version.");

  const byMinor = old.assumed || now.assumed;
  const differences = paired(versionsOf(old, byMinor), versionsOf(now, byMinor)).flatMap(([name, from, to]) =>
    differenceOf({ kind: "control-plane", name }, "version", from, to),
  );
  return { differences, notes: byMinor ? ["The control plane is compared by minor, since a side's is assumed."] : [] };
}

/** By component. */
function versionsOf({ apiServers, controllers }: ControlPlane, byMinor: boolean): Map<string, string> {
  const textOf = ({ version, minor }: Instance): string => {
    if (byMinor) return formatMinor(minor);
    return version.minor === minor ? version.raw : `${version.raw} emulating ${formatMinor(minor)}`;
  };
  const components = groupBy([...apiServers, ...controllers], ({ pod }) => pod?.component ?? API_SERVER);
  return new Map([...components].map(([name, instances]) => [name, joined(instances.map(textOf))]));
}
