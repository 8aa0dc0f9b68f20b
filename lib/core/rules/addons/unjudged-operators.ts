import { oncePer, unique } from "@/lib/core/common/collections";
import { compareText, listOf } from "@/lib/core/common/text";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { workloadObjectOf, workloadOf } from "@/lib/core/evidence/workload-of";
import type { NewFinding } from "@/lib/core/model/finding";
import type { Catalogue } from "@/lib/core/reference/addons/catalogue";
import { recogniserOf } from "@/lib/core/reference/addons/recognise";
import { isLive, isReplicated } from "@/lib/core/rehearsal/pods";
import { naming } from "../naming";

const OPERATOR_IMAGE = /[/-]operator(-[\w.-]+)?(:[^/]*|@.*)?$/;
/** Kubebuilder and the Operator SDK end the name of an operator's Deployment in "-controller-manager". */
const OPERATOR_WORKLOAD = /-(operator|controller-manager)$/;
/** These operators are parts of Cilium, Calico or a platform, and are upgraded with them. */
const PART_OF_ANOTHER = /^openshift-|\/(cilium-operator|tigera-operator|(.*-)?cloud-controller-manager)$/;
const MOST_NAMED = 20;

/** One finding for all workloads that look like operators and have no range in the catalogue. */
export function unjudgedOperators(pods: readonly Pod[], catalogue: Catalogue): NewFinding | null {
  const recognise = recogniserOf(catalogue);
  const isKnown = (pod: Pod): boolean => pod.images.some((image) => recognise(image) !== null);
  const unknown = likelyOperators(pods).filter((pod) => !isKnown(pod));
  if (unknown.length === 0) return null;
  return {
    severity: "info",
    subject: "operators",
    title: "Operators that were not judged",
    nodes: [],
    ...naming(unknown, workloadObjectOf, (some) => ({
      message: `No range of Kubernetes versions is known for ${listOf(unique(some.map(workloadOf)).sort(compareText), MOST_NAMED)}.`,
    })),
    fix: "Look up which versions each one supports. You can declare them under addons in the settings.",
  };
}

const likelyOperators = oncePer((pods: readonly Pod[]): Pod[] => {
  const hasOperatorImage = oncePer((images: readonly string[]) => images.some((image) => OPERATOR_IMAGE.test(image)));
  return pods.filter((pod) => {
    if (!isReplicated(pod) || !isLive(pod)) return false;
    const workload = workloadOf(pod);
    return (hasOperatorImage(pod.images) || OPERATOR_WORKLOAD.test(workload)) && !PART_OF_ANOTHER.test(workload);
  });
});
