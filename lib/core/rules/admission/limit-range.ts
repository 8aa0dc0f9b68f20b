// A LimitRange applies only to new pods, so running pods may break it unnoticed until a drain evicts them.
import { groupBy, unique } from "@/lib/core/common/collections";
import { shellQuote } from "@/lib/core/common/shell";
import { listOf } from "@/lib/core/common/text";
import type { LimitRange, ResourceBounds } from "@/lib/core/evidence/kinds/quotas";
import { workloadOf } from "@/lib/core/evidence/workload-of";
import type { NewFinding } from "@/lib/core/model/finding";
import type { Placement, Quantities } from "@/lib/core/model/placement";
import { type Amounts, amountsOf, requestsOf } from "@/lib/core/rehearsal/resources";
import type { RuleContext } from "../rule";
import { qualifiedName } from "../workloads/drains";
import { ofEachContainer, resourcesUnder } from "./quota-usage";
import { inNamespace, oncePerTemplate, type RecreatedPods, refusalOf } from "./refusal";

/** The requests and limits of one container, or of a whole pod. */
interface Resources {
  readonly requests: Amounts;
  readonly limits: Amounts;
}

const WERE_SET = "Admission set some of their requests or limits, and may give new pods values that pass.";

export function refusedByLimitRanges(recreated: RecreatedPods, context: RuleContext<"limitRanges">): NewFinding[] {
  return [...recreated].flatMap(([namespace, pods]) => {
    const ranges = inNamespace(context.read("limitRanges").items, namespace);
    return ranges.flatMap((range) => {
      const unmetBy = oncePerTemplate(
        (pod, admission) => unmetDemands(range, resourcesUnder(ranges, pod, admission)),
        [],
      );
      const refused = pods.filter((pod) => unmetBy(pod).length > 0);
      return [...groupBy(refused, workloadOf)].map(([workload, members]) => {
        const finding = {
          subject: workload,
          variant: `limit-range:${range.name}`,
          title: "LimitRange refuses the replacement",
          action: `bring ${workload} within its namespace's LimitRange`,
          message: `Under the LimitRange ${qualifiedName(range)}, a new pod needs ${listOf(unique(members.flatMap(unmetBy)), 4)}. Those of ${workload} do not meet that, so once evicted, they are not replaced.`,
          fix: "Set such requests and limits in the pod template, or change the LimitRange.",
          commands: [`kubectl describe limitrange --namespace ${shellQuote(namespace)} ${shellQuote(range.name)}`],
          source: "https://kubernetes.io/docs/concepts/policy/limit-range/",
          doubt: members.every(({ admission }) => admission?.resourcesWereSet) ? WERE_SET : null,
        };
        return refusalOf(members, finding, context);
      });
    });
  });
}

function unmetDemands(range: LimitRange, { requests, limits }: Record<"requests" | "limits", Placement>): string[] {
  const limitsOfEach = ofEachContainer(limits);
  const containers = ofEachContainer(requests).map(
    (each, index): Resources => ({ requests: amountsOf(each), limits: amountsOf(limitsOfEach[index] ?? {}) }),
  );
  const totalOf = (side: Placement): Amounts => requestsOf({ ...side, overhead: {} });
  const judged = { Container: containers, Pod: [{ requests: totalOf(requests), limits: totalOf(limits) }] };
  // A default limit is set even below the container's own request, which makes the pod invalid.
  const belowRequest = Object.keys(range.limits).filter((name) =>
    containers.some((each) => (each.requests.get(name) ?? 0) > (each.limits.get(name) ?? Number.POSITIVE_INFINITY)),
  );
  return [
    ...belowRequest.map((name) => `a ${name} limit of its own where it requests more than ${range.limits[name]}`),
    ...range.bounds.flatMap((bounds) => judged[bounds.type].flatMap((each) => brokenBounds(bounds, each))),
  ];
}

/** The bounds that are broken. As in the API server, leaving out a bounded request or limit breaks the bound. */
function brokenBounds(
  { type, min, max, maxLimitRequestRatio }: ResourceBounds,
  { requests, limits }: Resources,
): string[] {
  const per = `per ${type.toLowerCase()}`;
  const broken = (bounds: Quantities, holds: (name: string, bound: number) => boolean): string[] =>
    [...amountsOf(bounds)].flatMap(([name, bound]) => (holds(name, bound) ? [] : name));
  const ratioHolds = (name: string): boolean => {
    const [request, limit] = [requests.get(name), limits.get(name)];
    const thousandths = amountsOf({ cpu: maxLimitRequestRatio[name] ?? 0 }).get("cpu") ?? 0;
    return request && limit ? limit * 1000 <= request * thousandths : false;
  };
  return [
    ...broken(min, (name, least) => Math.min(requests.get(name) ?? -1, limits.get(name) ?? least) >= least).map(
      (name) => `a ${name} request of at least ${min[name]} ${per}`,
    ),
    ...broken(
      max,
      (name, most) => Math.max(limits.get(name) ?? Number.POSITIVE_INFINITY, requests.get(name) ?? 0) <= most,
    ).map((name) => `a ${name} limit of at most ${max[name]} ${per}`),
    ...broken(maxLimitRequestRatio, ratioHolds).map(
      (name) => `a ${name} limit of at most ${maxLimitRequestRatio[name]} times the request ${per}`,
    ),
  ];
}
