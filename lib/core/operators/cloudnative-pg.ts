import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { DrainContext, Install, Operator, Report } from "./operator";
import { controllerDown, notReady, selects, severityOfUnready, unreadyAmong } from "./reports";

const GROUP = "postgresql.cnpg.io";
const CLUSTER_LABEL = "cnpg.io/cluster";
/** The second label is the one that CloudNativePG 1.23.0 and earlier set. */
const ROLE_LABELS = ["cnpg.io/instanceRole", "role"];

export const cloudNativePg: Operator = {
  title: "CloudNativePG",
  source: "https://cloudnative-pg.io/documentation/current/kubernetes_upgrade/",
  // Pooler and Job pods carry the cluster's label too, so the pod's controller is checked instead.
  installOf: ({ controller }) =>
    controller?.group === GROUP && controller.kind === "Cluster" ? controller.name : null,
  subjectOf: (name) => `${name}-primary`,
  owns: (budget) => budget.owner?.group === GROUP,
  liftsDuringDrain: (budget) => selectsRole(budget, "primary"),
  onDrain(install, context) {
    if (install.held.length === 0) return null;
    const primaryIsHeld = install.held.some(isPrimary);
    return missingInstances(install, context) ?? (primaryIsHeld ? switchover(install, context) : null);
  },
};

function selectsRole(budget: Budget, role: string): boolean {
  return selects(budget, CLUSTER_LABEL) && ROLE_LABELS.some((label) => selects(budget, label, role));
}

function isPrimary({ labels }: Pod): boolean {
  return ROLE_LABELS.some((label) => labels[label] === "primary");
}

/**
 * Reports a cluster with a missing or unready instance, or with only one. The operator starts no switchover until every
 * instance is ready.
 */
function missingInstances({ namespace, name, pods, budgets }: Install, { now }: DrainContext): Report | null {
  const cluster = `The CloudNativePG cluster ${namespace}/${name}`;
  const unready = unreadyAmong(pods);
  // The replicas' budget has a minAvailable of spec.instances minus two, so it tells how many instances are wanted.
  const { minAvailable } = budgets.find((budget) => selectsRole(budget, "replica")) ?? {};
  const wanted = typeof minAvailable === "number" ? minAvailable + 2 : pods.length;
  if (unready.length > 0 || pods.length < wanted) {
    const cause = unready.length > 0 ? notReady(unready) : `only ${pods.length} of its ${wanted} instances have a pod`;
    return {
      severity: severityOfUnready(unready, now),
      title: "Postgres instance is down",
      action: `repair the Postgres cluster ${namespace}/${name}`,
      message: `${cluster} allows no eviction until every instance is ready, and ${cause}.`,
      fix: "Repair the instance, or recreate it with kubectl cnpg destroy. Then wait until every instance is ready.",
    };
  }
  if (pods.length > 1) return null;
  return {
    severity: "blocker",
    title: "Postgres has no replica",
    action: `add an instance to the Postgres cluster ${namespace}/${name}`,
    message: `${cluster} has one instance, so there is no replica to switch over to, and its primary is never evicted.`,
    fix: "Set spec.instances: 2 in the Cluster. Or accept downtime while its node is drained, with spec.enablePDB: false.",
  };
}

function switchover({ namespace, name, pods }: Install, context: DrainContext): Report {
  const cluster = `${namespace}/${name}`;
  const task = `switch the primary of ${cluster} over`;
  const down = controllerDown("the CloudNativePG operator", context.podsOfAddon("cloudnative-pg"), task);
  if (down) return down;
  const replicas = pods.filter((pod) => !isPrimary(pod));
  if (replicas.every(({ nodeName }) => context.nodeOf(nodeName)?.cordoned)) {
    return {
      severity: "blocker",
      title: "Postgres cannot switch over",
      action: `uncordon a node with a replica of ${cluster}`,
      message: `Every replica of the CloudNativePG cluster ${cluster} is on a cordoned node, and the operator promotes none of those.`,
      fix: "Uncordon a replica's node, or drain it so that the replica moves to a schedulable one.",
    };
  }
  const primaryNode = pods.find(isPrimary)?.nodeName;
  const sharesNode = replicas.some(({ nodeName }) => nodeName === primaryNode);
  return {
    severity: "info",
    title: "Postgres switches over",
    message: `CloudNativePG does a switchover of ${cluster} when its primary's node is cordoned, and the drain then goes on.${sharesNode ? " A replica shares that node, and has to move first." : ""}`,
    fix: "Nothing needs to be done. Clients lose their connections at each switchover.",
  };
}
