import { groupBy, oncePer, unique } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import type { VirtualMachineInstance } from "@/lib/core/evidence/kinds/kubevirt";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { AddonPod, DrainContext, Operator } from "./operator";
import { controllerDown } from "./reports";

type EvictionOutcome = "stalls" | "external" | "migrates" | "stops";

export const kubeVirt: Operator = {
  title: "KubeVirt",
  source: "https://kubevirt.io/user-guide/cluster_admin/node_maintenance/",
  installOf: ({ labels }) => (labels["kubevirt.io"] === "virt-launcher" ? "virtual-machines" : null),
  // From 1.6, KubeVirt makes no budgets, and only its webhook refuses an eviction.
  owns: ({ owner }) => owner?.group === "kubevirt.io",
  liftsDuringDrain: () => true,
  onDrain({ namespace, drained }, context) {
    const instances = context.read("virtualMachineInstances").items;
    const byOutcome = groupBy(drained, outcomeFinder(instances, context));
    const at = (outcome: EvictionOutcome): { pods: Pod[]; names: string } | null => {
      const pods = byOutcome.get(outcome);
      return pods ? { pods, names: listOf(unique(pods.map(instanceKeyOf))) } : null;
    };
    const [stalls, external, migrates, stops] = [at("stalls"), at("external"), at("migrates"), at("stops")];
    if (stalls) {
      return {
        severity: "blocker",
        title: "Virtual machine cannot migrate",
        action: `shut down the virtual machines in ${namespace} that cannot migrate`,
        message: `KubeVirt refuses to evict ${stalls.names}: the evictionStrategy is LiveMigrate, and the condition LiveMigratable is false.`,
        fix: "Remove what the condition names, often a ReadWriteOnce disk, or shut the machine down with virtctl stop. Do not delete its virt-launcher pod.",
        pods: stalls.pods,
      };
    }
    const task = `migrate ${migrates?.names}`;
    const down = migrates && controllerDown("KubeVirt", controllersOf(context), task);
    if (down) return { ...down, pods: migrates.pods };
    if (external) {
      return {
        severity: "confirm",
        title: "Virtual machine waits for a controller",
        action: `make sure that another controller moves the virtual machines in ${namespace}`,
        message: `KubeVirt leaves it to another controller to move ${external.names}, since the evictionStrategy is External.`,
        fix: "Check that this controller is running, and waive this. Or shut the machine down with virtctl stop.",
        pods: external.pods,
      };
    }
    return (
      stops && {
        severity: "warning",
        title: "Virtual machine is shut down",
        message: `A drain shuts down ${stops.names}, which KubeVirt does not migrate.`,
        fix: "Accept the restart, or make the machine migratable and set evictionStrategy: LiveMigrate.",
        pods: stops.pods,
      }
    );
  },
};

/**
 * The pods that migrate virtual machines are virt-controller's. If no image has that name, all of KubeVirt's pods are
 * taken instead.
 */
function controllersOf({ podsOfAddon }: DrainContext): readonly AddonPod[] {
  const pods = podsOfAddon("kubevirt");
  const controllers = pods.filter(({ pod }) => pod.images.some((image) => image.includes("virt-controller")));
  return controllers.length > 0 ? controllers : pods;
}

function instanceKeyOf({ namespace, controller, name }: Pod): string {
  return `${namespace}/${controller?.name ?? name}`;
}

/** Null for a pod whose instance was not read. */
function outcomeFinder(
  instances: readonly VirtualMachineInstance[],
  { read }: DrainContext,
): (pod: Pod) => EvictionOutcome | null {
  const byKey = instancesByKey(instances);
  return (pod) => {
    const instance = byKey.get(instanceKeyOf(pod));
    if (!instance) return null;
    const strategy = instance.evictionStrategy ?? read("kubeVirts").items[0]?.evictionStrategy;
    if (strategy === "External") return "external";
    if (strategy === "LiveMigrate") return instance.liveMigratable ? "migrates" : "stalls";
    return strategy === "LiveMigrateIfPossible" && instance.liveMigratable ? "migrates" : "stops";
  };
}

const instancesByKey = oncePer(
  (instances: readonly VirtualMachineInstance[]) =>
    new Map(instances.map((instance) => [`${instance.namespace}/${instance.name}`, instance])),
);
