import { listOf, plural } from "@/lib/core/common/text";
import { evidenceOf } from "@/lib/core/evidence/capture";
import type { DaemonSet } from "@/lib/core/evidence/kinds/daemon-sets";
import { lackOf } from "@/lib/core/model/evidence";
import type { ClusterNode } from "@/lib/core/model/node";
import { selectsNode } from "@/lib/core/model/placement";
import { serviceStateOf } from "@/lib/core/model/service";
import type { Catalogue } from "@/lib/core/reference/addons/catalogue";
import { recogniserOf } from "@/lib/core/reference/addons/recognise";
import { tolerates } from "@/lib/core/rules/workloads/daemonset-coverage";
import { followsNodes, readyPhrase, type Workload, whyUnready, workloadKey, workloadsIn } from "../workloads";
import { type Check, failed, type Issue, lacking } from "./check";

/** Any workload in kube-system counts too, so that a network plugin which the catalogue lacks is not missed. */
export function isAddon({ name, kind, pods }: Workload, catalogue: Catalogue): boolean {
  if (kind === "Pod") return false;
  const recognise = recogniserOf(catalogue);
  return (
    name.startsWith("kube-system/") ||
    (pods[0]?.images ?? []).some((image) => recognise(image) && !recognise(image)?.definition.alsoSidecar)
  );
}

export const addonsCheck: Check = {
  id: "addons",
  title: "Add-ons",
  failure: "an add-on is unhealthy",
  run({ cluster, capture, catalogue }) {
    const pods = evidenceOf(capture, "pods");
    const daemonSets = evidenceOf(capture, "daemonSets");
    const workloads = workloadsIn(pods.items);
    const addons = [...workloads.values()].filter((workload) => isAddon(workload, catalogue));
    const serving = cluster.realNodes.filter((node) => serviceStateOf(node) === "in-service");
    const servingNames = new Set(serving.map(({ name }) => name));

    const unhealthy = addons.flatMap((addon) => {
      // A per-node pod is ignored on a node that is out of service, since that node is already reported.
      const counted = addon.pods.filter(
        ({ nodeName }) => !followsNodes(addon) || nodeName === null || servingNames.has(nodeName),
      );
      const why = whyUnready(counted);
      return why ? [failed(`${addon.name} has ${readyPhrase(addon)}. ${why}`, addon)] : [];
    });
    const absent = (pods.state === "complete" ? daemonSets.items : []).flatMap((daemonSet) =>
      absences(daemonSet, workloads, serving),
    );
    return {
      issues: [...unhealthy, ...absent, ...lacking(lackOf(pods)?.reason ?? lackOf(daemonSets)?.reason)],
      passed: addons.length > 0 ? `${plural(addons.length, "add-on is", "add-ons are")} healthy.` : "None was found.",
    };
  },
};

function absences(
  daemonSet: DaemonSet,
  workloads: ReadonlyMap<string, Workload>,
  nodes: readonly ClusterNode[],
): Issue[] {
  const name = `${daemonSet.namespace}/${daemonSet.name}`;
  const { pods = [], ready = 0 } = workloads.get(workloadKey({ kind: "DaemonSet", name })) ?? {};
  const covered = new Set(pods.map(({ nodeName }) => nodeName));
  const bare = nodes.filter(
    (node) =>
      !covered.has(node.name) &&
      !node.manager?.onePodPerNode &&
      selectsNode(daemonSet, node) &&
      node.taints.every((taint) => tolerates(daemonSet, taint)),
  );
  return bare.length > 0
    ? [failed(`${name} has no pod on ${listOf(bare.map((node) => node.name))}.`, { name, ready })]
    : [];
}
