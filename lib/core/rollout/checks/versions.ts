// Whether the control plane, kube-proxy and the nodes have reached the target.
import { groupBy, unique } from "@/lib/core/common/collections";
import { listOf, plural } from "@/lib/core/common/text";
import { isControlPlanePod, versionOfPod } from "@/lib/core/model/component-pod";
import { lackOf } from "@/lib/core/model/evidence";
import { isUnjudged } from "@/lib/core/model/kube-proxy";
import type { ClusterNode } from "@/lib/core/model/node";
import { parseServerVersion } from "@/lib/core/model/server-version";
import { serviceStateOf } from "@/lib/core/model/service";
import { formatMinor, type KubernetesVersion } from "@/lib/core/versions/kubernetes";
import {
  controlPlaneStanding,
  formatTargetVersion,
  type Standing,
  standingOf,
} from "@/lib/core/versions/target-version";
import { kubeProxyStanding } from "../target";
import { type Check, failed, type Issue, lacking, named, nodeIssues, unknown } from "./check";

/** The issue, if any, for a version that is not at the target. `who` starts the sentence, as in "3 nodes run". */
function issuesOf(standing: Standing, who: string, version: KubernetesVersion, where: string = ""): Issue[] {
  const place = where && `: ${where}`;
  if (standing === "reached") return [];
  if (standing === "unknown") {
    return [
      unknown(
        `${who} ${version.raw ? `"${version.raw}", which cannot be compared with the target` : "no version that is known"}${place}.`,
      ),
    ];
  }
  return [failed(`${who} ${version.raw}, which is ${standing === "ahead" ? "past" : "short of"} the target${place}.`)];
}

export const controlPlaneCheck: Check = {
  id: "control-plane",
  title: "Control plane",
  failure: "the control plane is not at the target",
  appliesTo: ({ target }) => target !== null,
  run({ cluster, target }) {
    if (!target) return null;
    const wanted = target.controlPlane;
    const { controlPlane, server, componentPods, selfHosted, platform } = cluster;
    if (!controlPlane || controlPlane.assumed) {
      const reason = controlPlane ? "The control plane's version is only assumed." : lackOf(server)?.reason;
      return { issues: [unknown(reason ?? "The control plane's version cannot be read.")], passed: "" };
    }
    const answered = server.items.map((reported) => parseServerVersion(reported).binary);
    const pods = componentPods.items.filter(isControlPlanePod);
    const emulated = [...controlPlane.apiServers, ...controlPlane.controllers].filter(
      ({ version, minor }) => minor < wanted.minor && version.minor === wanted.minor,
    );
    const hasUnseenPods = selfHosted && platform.controlPlane === "static-pods";
    const issues = [
      ...answered.flatMap((version) => issuesOf(controlPlaneStanding(version, wanted), "The API server runs", version)),
      ...pods.flatMap((pod) => {
        const version = versionOfPod(pod);
        return issuesOf(controlPlaneStanding(version, wanted), `${pod.component} on ${pod.nodeName} runs`, version);
      }),
      ...unique(emulated.map(({ minor }) => minor)).map((minor) => failed(`It still emulates ${formatMinor(minor)}.`)),
      ...lacking(hasUnseenPods ? lackOf(componentPods)?.reason : null),
    ];
    const running = answered.length > 0 ? answered : controlPlane.apiServers.map(({ version }) => version);
    return { issues, passed: `It runs ${listOf(unique(running.map(({ raw }) => raw)))}.` };
  },
};

export const kubeProxyCheck: Check = {
  id: "kube-proxy",
  title: "kube-proxy",
  failure: "kube-proxy is not at the target",
  appliesTo: ({ target }) => target !== null,
  run({ cluster: { realNodes, kubeProxyOf, componentPods }, target }) {
    if (!target) return null;
    const lack = lackOf(componentPods);
    const judged = realNodes.filter((node) => ["pod", "embedded"].includes(kubeProxyOf(node).source));
    const byVersion = groupBy(judged, (node) => kubeProxyOf(node).version);
    const unseen = realNodes.filter((node) => isUnjudged(kubeProxyOf(node)) && kubeProxyOf(node).source !== "pod");
    const issues = [
      ...[...byVersion].flatMap(([version, nodes]) =>
        issuesOf(
          kubeProxyStanding(version, target),
          `On ${plural(nodes.length, "node")} it runs`,
          version,
          named(nodes),
        ),
      ),
      ...lacking(unseen.length > 0 ? lack?.reason : null),
    ];
    const versions = listOf([...byVersion.keys()].map(({ raw }) => raw));
    return {
      issues,
      passed: judged.length > 0 ? `It runs ${versions} on ${plural(judged.length, "node")}.` : "No node runs it.",
    };
  },
};

export const nodesCheck: Check = {
  id: "nodes",
  title: "Nodes",
  failure: "some nodes are not in service",
  run({ cluster: { realNodes }, after, target }) {
    const inState = (state: string): ClusterNode[] => realNodes.filter((node) => serviceStateOf(node) === state);
    // A table may have no column for the status.
    const hasUnknownStatus = ({ row, condition }: ClusterNode): boolean => row !== undefined && condition === "Unknown";
    const issues = [
      ...[...groupBy(realNodes, ({ kubelet }) => kubelet)].flatMap(([version, nodes]) =>
        issuesOf(
          target ? standingOf(version, target.nodes) : "reached",
          plural(nodes.length, "node runs", "nodes run"),
          version,
          named(nodes),
        ),
      ),
      ...nodeIssues(inState("draining"), "cordoned or draining", failed),
      ...nodeIssues(
        inState("not-ready").filter((node) => !hasUnknownStatus(node)),
        "not ready",
        failed,
      ),
      ...nodeIssues(inState("not-ready").filter(hasUnknownStatus), "of unknown status", unknown),
      ...lacking(after.doubts[0], realNodes.length === 0 ? "The cluster shows no real node." : null),
    ];
    return {
      issues,
      passed: `${plural(realNodes.length, "node is", "nodes are")} in service${target ? ` at ${formatTargetVersion(target.nodes)}` : ""}.`,
    };
  },
};
