// Trouble that is over by the end of the upgrade: outages, replicas that wait, and nodes that an autoscaler adds. A
// cluster can have hundreds of these, so those of one kind share a finding.
import { unique } from "@/lib/core/common/collections";
import { compareText, listOf, plural } from "@/lib/core/common/text";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { workloadObjectOf, workloadOf } from "@/lib/core/evidence/workload-of";
import type { NewFinding, ObjectReference } from "@/lib/core/model/finding";
import { workloadsStoppedBy } from "@/lib/core/rehearsal/effect";
import { keepOneReplicaUp, SPARE_REPLICA } from "@/lib/core/rehearsal/fixes/precautions";
import type { RehearsalInput } from "@/lib/core/rehearsal/input";
import { isKeptUpByOperator } from "@/lib/core/rehearsal/pods";
import type { Prediction, Rehearsal } from "@/lib/core/rehearsal/rehearse";
import { naming } from "../../naming";
import { mayNotNeedNode } from "./lasting-trouble";
import { causeOf, fixesOf } from "./wording";

/** Up to this many workloads each get a finding of their own, with its cause. */
const MOST_SEPARATE_FINDINGS = 3;
const MOST_NAMED = 8;
/** Ingress controllers, gateways and the cluster's DNS. Other workloads are unreachable while these are down. */
const CARRIES_TRAFFIC =
  /ingress|(^|\/)(traefik|coredns|kong|emissary|gateway|mirrored-library-traefik)([:@]|$)|envoyproxy\/envoy([:@]|$)/;
const PLAN_FOR_IT = "Choose a time at which that is acceptable.";
const NOTHING_TO_DO = "No action is needed, since the other replicas keep running.";

/** Leaves out the workloads that already have a finding. */
export function passingTrouble(
  { predictions, trials }: Rehearsal,
  isReported: (workload: string) => boolean,
): NewFinding[] {
  const { input } = trials;
  const left = predictions.filter((each) => !isReported(each.workload) && !mayNotNeedNode(each));
  const ofKind = (kind: Prediction["kind"]): Prediction[] =>
    left.filter((each) => each.kind === kind && !isKeptUpByOperator(each.pod));
  const outages = ofKind("outage");
  const down = new Set(outages.map(({ workload }) => workload));
  const restarting = workloadsStoppedBy(input.order, input.pods, input.budgets).filter(
    (pod) => pod.controller && !isReported(workloadOf(pod)) && !down.has(workloadOf(pod)),
  );
  const helped = keepOneReplicaUp(restarting, trials);
  return [
    ...(outages.length > MOST_SEPARATE_FINDINGS ? [manyOutages(outages)] : outages.map(outage)),
    ...restarts(restarting.filter(carriesTraffic), input, helped, {
      variant: "traffic",
      title: "Ingress or DNS loses every replica",
      effect: "Traffic that passes through it fails until a new pod is ready.",
    }),
    ...restarts(
      restarting.filter((pod) => !carriesTraffic(pod)),
      input,
      helped,
      { variant: "restart", title: "Workload loses every replica", effect: "It is down until a new pod is ready." },
    ),
    ...waits(ofKind("wait")),
    ...scaleUps(left.filter(({ kind }) => kind === "scale-up")),
  ];
}

function carriesTraffic(pod: Pod): boolean {
  return /ingress/.test(pod.controller?.name ?? "") || pod.images.some((image) => CARRIES_TRAFFIC.test(image));
}

function outage(prediction: Prediction): NewFinding {
  const { workload, nodes } = prediction;
  return {
    severity: "warning",
    subject: workload,
    objects: [workloadObjectOf(prediction.pod)],
    title: "Workload down during a drain",
    nodes,
    blocks: "nodes",
    message: `No replica of ${workload} runs until the drained node is back: ${causeOf(prediction)}.`,
    fix: fixesOf(prediction) || PLAN_FOR_IT,
  };
}

function manyOutages(outages: readonly Prediction[]): NewFinding {
  return {
    ...together(outages, "outage"),
    severity: "warning",
    title: "Workloads down during a drain",
    ...naming(outages, workloadIn, (some) => {
      const commonFixes = some[0]?.fixes.filter((fix) => some.every(({ fixes }) => fixes.includes(fix))) ?? [];
      return {
        message: `${plural(some.length, "workload runs", "workloads run")} no replica until the drained node is back: ${namesOf(some)}. ${exampleOf(some)}`,
        fix: fixesOf({ fixes: commonFixes }) || PLAN_FOR_IT,
      };
    }),
  };
}

function restarts(
  pods: readonly Pod[],
  { order }: RehearsalInput,
  helped: ReadonlyMap<string, string>,
  { variant, title, effect }: { variant: string; title: string; effect: string },
): NewFinding[] {
  if (pods.length === 0) return [];
  const nodeNames = new Set(pods.map(({ nodeName }) => nodeName));
  return [
    {
      severity: "warning",
      subject: null,
      variant,
      title,
      nodes: order.filter(({ name }) => nodeNames.has(name)),
      blocks: "nodes",
      ...naming(pods, workloadObjectOf, (some) => {
        const workloads = some.map((pod) => ({ workload: workloadOf(pod) }));
        const fixable = workloads.filter(({ workload }) => helped.has(workload));
        const each = ({ length }: readonly unknown[]): string => (length > 1 ? "each of " : "");
        return {
          message: `A drain stops all the replicas of ${each(some)}${namesOf(workloads)} at once. ${effect}`,
          fix:
            fixable.length > 0
              ? `${PLAN_FOR_IT} Or give ${each(fixable)}${namesOf(fixable)} ${SPARE_REPLICA}.`
              : PLAN_FOR_IT,
        };
      }),
    },
  ];
}

function waits(waiting: readonly Prediction[]): NewFinding[] {
  const common = { severity: "info", title: "Replica waits for its node", fix: NOTHING_TO_DO } as const;
  if (waiting.length > MOST_SEPARATE_FINDINGS) {
    const text = naming(waiting, workloadIn, (some) => ({
      message: `${plural(some.length, "workload has", "workloads have")} a replica that is Pending until the drained node is back: ${namesOf(some)}. ${exampleOf(some)}`,
    }));
    return [{ ...common, ...together(waiting, "wait"), ...text }];
  }
  return waiting.map((each) => ({
    ...common,
    subject: each.workload,
    objects: [workloadObjectOf(each.pod)],
    nodes: each.nodes,
    blocks: "nodes",
    message: `A replica of ${each.workload} is Pending until the drained node is back: ${causeOf(each)}.`,
  }));
}

function scaleUps(helped: readonly Prediction[]): NewFinding[] {
  if (helped.length === 0) return [];
  return [
    {
      ...together(helped, "scale-up"),
      severity: "info",
      title: "Drain relies on the autoscaler",
      ...naming(helped, workloadIn, (some) => ({
        message: `Evicted pods of ${namesOf(some)} find room only on a node that the autoscaler adds.`,
      })),
      fix: "No action is needed, since the pool may still grow.",
    },
  ];
}

function together(
  all: readonly Prediction[],
  variant: string,
): Pick<NewFinding, "subject" | "variant" | "nodes" | "blocks"> {
  return {
    subject: null,
    variant,
    nodes: unique(all.flatMap(({ nodes }) => nodes)),
    blocks: "nodes",
  };
}

function workloadIn({ pod }: Prediction): ObjectReference {
  return workloadObjectOf(pod);
}

function namesOf(all: readonly { readonly workload: string }[]): string {
  return listOf(all.map(({ workload }) => workload).sort(compareText), MOST_NAMED);
}

function exampleOf([first]: readonly Prediction[]): string {
  return first ? `For ${first.workload}, ${causeOf(first)}.` : "";
}
