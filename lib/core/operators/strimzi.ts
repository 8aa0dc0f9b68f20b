import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import { compareTriples } from "@/lib/core/versions/version";
import type { AddonPod, Operator } from "./operator";
import { controllerDown, notReady, severityOfUnready, unreadyAmong } from "./reports";

export const strimzi: Operator = {
  title: "Strimzi",
  source: "https://strimzi.io/docs/operators/latest/deploying#assembly-drain-cleaner-str",
  installOf({ labels }) {
    const name = labels["strimzi.io/name"];
    return name !== undefined && "strimzi.io/cluster" in labels && /-(kafka|zookeeper)$/.test(name) ? name : null;
  },
  owns: ({ owner }) => owner?.group === "kafka.strimzi.io",
  liftsDuringDrain: (budget) => budget.owner?.kind === "Kafka" && allowsNoEviction(budget),
  onDrain({ namespace, name, pods, drained, held, budgets }, context) {
    const cluster = `${namespace}/${name}`;
    const unready = unreadyAmong(pods);
    const cleaners = context.podsOfAddon("strimzi-drain-cleaner").filter(({ pod }) => pod.ready);
    const deniesEviction = cleaners.some(deniesByDefault);
    if (unready.length > 0 && (held.length > 0 || deniesEviction)) {
      return {
        severity: severityOfUnready(unready, context.now),
        title: "Kafka pod is down",
        action: `repair the Kafka cluster ${cluster}`,
        message: `Strimzi allows no further eviction from ${cluster} while ${notReady(unready)}.`,
        fix: "Repair the pod, and wait until its partitions are in sync. Do not delete brokers by hand.",
        pods: drained,
      };
    }
    const reliesOnCleaner = held.length > 0 && budgets.some(allowsNoEviction);
    if (!reliesOnCleaner && !deniesEviction) return null;
    if (cleaners.length === 0) {
      const section = name.endsWith("-zookeeper") ? "zookeeper" : "kafka";
      return {
        severity: "blocker",
        title: "Kafka needs Drain Cleaner",
        action: `let Strimzi move the pods of ${cluster}`,
        message: `Strimzi allows no eviction from ${cluster}. Only Strimzi's Drain Cleaner can move the pods, and no ready Drain Cleaner was found.`,
        fix: `Install or repair Drain Cleaner, or set spec.${section}.template.podDisruptionBudget.maxUnavailable: 1 in the Kafka resource.`,
      };
    }
    // A Kafka's entity operator runs the Strimzi operator's image too, so it is left out.
    const operators = context.podsOfAddon("strimzi").filter(({ pod }) => !("strimzi.io/cluster" in pod.labels));
    const down = controllerDown("the Strimzi operator", operators, `roll the pods of ${cluster}`);
    if (down) return { ...down, pods: drained };
    const rolls = `Drain Cleaner has Strimzi roll each pod of ${cluster} that a drain tries to evict, which takes a few minutes.`;
    return {
      title: "Strimzi rolls its pods",
      pods: drained,
      ...(deniesEviction
        ? {
            severity: "warning",
            message: `${rolls} Meanwhile it denies the eviction, which kubectl drain takes for a failure.`,
            fix: "The plan's own drains retry. If another tool's drain fails on a Kafka pod, wait until Strimzi has moved the pod, and run the drain again.",
            temporaryDenial: "will be rolled by the Strimzi",
          }
        : { severity: "info", message: rolls, fix: "Nothing needs to be done." }),
    };
  },
};

/** Checks minAvailable too, because Strimzi converts the Kafka resource's maxUnavailable into one. */
function allowsNoEviction({ minAvailable, maxUnavailable, expectedPods }: Budget): boolean {
  return maxUnavailable === 0 || (typeof minAvailable === "number" && expectedPods > 0 && minAvailable >= expectedPods);
}

function deniesByDefault({ version }: AddonPod): boolean {
  return version === null || compareTriples(version, [1, 1, 0]) >= 0;
}
