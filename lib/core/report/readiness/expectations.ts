// What following the plan will do: to the workloads, and to the versions.
import type { Readiness } from "@/lib/core/assess/schema";
import { groupBy, unique } from "@/lib/core/common/collections";
import { listOf, plural } from "@/lib/core/common/text";
import type { NodesStep } from "@/lib/core/plan/schema";
import { compareNatural } from "@/lib/core/versions/version";
import { drainsSentence, noReturnSentence } from "../wording";

/** A finding of these rules can mean an outage that a step's `effect` does not show. */
const DRAIN_RULES = [
  "drain-blocked",
  "drain-stranded",
  "drain-caution",
  "pod-refused",
  "policy-refused",
  "webhook-unavailable",
];
const MOST_NAMED_WORKLOADS = 6;

function nodeStepsOf({ plan }: Readiness): NodesStep[] {
  return plan.filter((step) => step.action === "nodes");
}

export function downtimeSentence(readiness: Readiness): string {
  const { findings, waived, notChecked, drains, strategy } = readiness;
  const steps = nodeStepsOf(readiness);
  if (steps.length === 0) return "None is expected, since the plan touches no node.";
  if (drains[strategy] === 0) return "Expect it for every workload, since its node is upgraded without a drain.";
  if (steps.some(({ effect }) => effect === null)) return "Not known, since not all pods and budgets were read.";

  const stopped = unique(steps.flatMap(({ effect }) => effect?.losesEveryReplica ?? []));
  const risks = [...findings, ...waived].filter(
    ({ rule, severity }) => DRAIN_RULES.includes(rule) && severity !== "info",
  );
  const isUnchecked = notChecked.some(({ rule, cause }) => DRAIN_RULES.includes(rule) && cause !== "not-applicable");
  const doubt =
    (risks.length > 0 && `See also ${plural(risks.length, "finding")} about the drains.`) ||
    (isUnchecked && "Not every check of the drains could run.") ||
    (readiness.owner && "Other owners may have findings about the drains.");
  const outage =
    stopped.length > 0
      ? `${listOf(stopped, MOST_NAMED_WORKLOADS)} ${stopped.length === 1 ? "loses" : "lose"} every replica for a while.`
      : `${doubt ? "No" : "None is expected: no"} drain takes all the replicas of a workload at once.`;
  return doubt ? `${outage} ${doubt}` : outage;
}

/** Labelled sentences for whoever approves the change. */
export function expectationsOf(readiness: Readiness): [label: string, sentence: string][] {
  const { plan, pointOfNoReturn: point } = readiness;
  if (plan.length === 0) return [];
  const noReturn = point
    ? `${noReturnSentence(point)} Back up before it.`
    : "No step is final, since the plan leaves the control plane alone.";
  return [
    ["Drains", `${drainsSentence(readiness)}.`],
    ["Downtime", downtimeSentence(readiness)],
    ["Going back", noReturn],
  ];
}

interface VersionChange {
  readonly what: string;
  readonly before: string;
  readonly after: string;
}

/** The version changes of the control plane, pools and add-ons. Pools with the same change share a row. */
export function versionChangesOf(readiness: Readiness): VersionChange[] {
  const { current, plan, affected, addons } = readiness;
  if (current === null) return [];
  const controlPlane = plan.findLast((step) => step.action === "control-plane");
  const minorsOf = new Map(affected.pools.map(({ name, minors }) => [name, minors.join(", ")]));
  const pools = [...groupBy(nodeStepsOf(readiness), ({ group }) => group)].map(([name, steps]) => ({
    name,
    before: minorsOf.get(name) ?? "as it is now",
    after: destinationOf(steps),
  }));
  return [
    { what: "Control plane", before: current, after: controlPlane && "to" in controlPlane ? controlPlane.to : current },
    ...[...groupBy(pools, ({ before, after }) => `${before} ${after}`).values()].flatMap((alike) => {
      const what = `${alike.length === 1 ? "Pool" : "Pools"} ${listOf(
        alike.map(({ name }) => name),
        6,
      )}`;
      return alike.slice(0, 1).map(({ before, after }) => ({ what, before, after }));
    }),
    ...addons.flatMap((addon) => {
      const after = upgradeOf(addon, readiness);
      return after ? { what: addon.title, before: addon.version ?? "unknown", after } : [];
    }),
  ];
}

function destinationOf(steps: readonly NodesStep[]): string {
  const to = steps.at(-1)?.to ?? "";
  if (steps.some(({ replacesPool }) => replacesPool)) return `${to}, as a new pool`;
  return steps.some(({ newImage }) => newImage) ? `${to}, with a new image or OS` : to;
}

type Addon = Readiness["addons"][number];

/** The version that the plan upgrades an add-on to, in words. Null if the plan does not upgrade it. */
function upgradeOf({ name, version }: Addon, { plan }: Readiness): string | null {
  const step = plan.findLast((each) => each.action === "addon" && each.addon === name);
  if (step?.action !== "addon") return null;
  if (step.release === null) return `for you to choose, in step ${plan.indexOf(step) + 1}`;
  // Of two versions that run side by side, the newer may need no upgrade.
  return compareNatural(version?.replace(/^v/, "") ?? "", step.release) >= 0 ? null : `${step.release} or later`;
}

/** Sentences about the add-ons that the plan does not upgrade, grouped by whether they support the target. */
export function otherAddonSentences(readiness: Readiness): string[] {
  const { addons, target, current, workloadsReadAt } = readiness;
  if (current === null) return [];
  if (addons.length === 0) return [workloadsReadAt ? "No known add-on was found." : "The add-ons are not known."];
  const openings: Record<Addon["status"], string> = {
    "in-range": `Add-ons that support ${target} as they are`,
    "out-of-range": `Add-ons outside their range at ${target}, with no step in the plan`,
    unknown: `Add-ons whose support for ${target} is not known`,
  };
  const staying = addons.filter((addon) => upgradeOf(addon, readiness) === null);
  return Object.entries(openings).flatMap(([status, opening]) => {
    const names = staying
      .filter((addon) => addon.status === status)
      .map(({ title, version }) => `${title} ${version ?? ""}`.trim());
    return names.length > 0 ? `${opening}: ${unique(names).join(", ")}.` : [];
  });
}
