import { listOf } from "@/lib/core/common/text";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { Operator } from "./operator";
import { notReady, severityOfUnready, unreadyAmong } from "./reports";

const GROUP = "elasticsearch.k8s.elastic.co";
const DATA_ROLES = ["data", "data_hot", "data_warm", "data_cold", "data_content", "data_frozen"];
/** ECK allows no eviction from a cluster of several nodes if only one node has one of these roles. */
const ESSENTIAL_ROLES = { master: ["master"], data: DATA_ROLES, ingest: ["ingest"] };

export const eck: Operator = {
  title: "ECK",
  source: "https://www.elastic.co/docs/deploy-manage/deploy/cloud-on-k8s/pod-disruption-budget",
  installOf: ({ labels }) => labels[`${GROUP}/cluster-name`] ?? null,
  subjectOf: (name) => `${name}-es-default`,
  owns: ({ owner }) => owner?.group === GROUP,
  onDrain({ namespace, name, pods, held }, { now, read }) {
    if (held.length === 0) return null;
    const cluster = `${namespace}/${name}`;
    const refuses = `ECK allows no eviction from the Elasticsearch cluster ${cluster}`;
    const getToGreen = { title: "Elasticsearch is not green", action: `get the Elasticsearch ${cluster} to green` };
    const unready = unreadyAmong(pods);
    if (unready.length > 0) {
      return {
        ...getToGreen,
        severity: severityOfUnready(unready, now),
        message: `${refuses} while ${notReady(unready)}.`,
        fix: "Repair the pod, and wait until the cluster's health is green.",
      };
    }
    const lone = listOf(loneRoles(pods));
    if (lone) {
      return {
        severity: "blocker",
        title: "Elasticsearch role has one node",
        action: `add a node to the Elasticsearch ${cluster}`,
        message: `${refuses}, because only one of its nodes has the role ${lone}.`,
        fix: `Raise the count of a node set with the role ${lone} in spec.nodeSets: to 3 for masters, and otherwise to 2.`,
      };
    }
    const { health } = read("elasticsearches").items.find((es) => es.namespace === namespace && es.name === name) ?? {};
    if (health === "green") {
      return {
        severity: "blocker",
        title: "Elasticsearch allows no eviction",
        action: `let ECK allow an eviction from ${cluster}`,
        message: `${refuses}, although it is green and its pods are ready.`,
        fix: "Remove spec.podDisruptionBudget from the Elasticsearch resource. If it has none, check that the operator is running.",
      };
    }
    return {
      ...getToGreen,
      severity: "blocker",
      message: `${refuses} while its health is ${health ?? "not green"}, although its pods are ready.`,
      fix: "Get it to green: _cluster/allocation/explain says why a shard is not assigned.",
    };
  },
};

function loneRoles(pods: readonly Pod[]): string[] {
  if (pods.length === 1) return [];
  const countWith = (roles: readonly string[]): number =>
    pods.filter(({ labels }) => roles.some((role) => labels[`${GROUP}/node-${role}`] === "true")).length;
  return Object.entries(ESSENTIAL_ROLES).flatMap(([name, roles]) => (countWith(roles) === 1 ? name : []));
}
