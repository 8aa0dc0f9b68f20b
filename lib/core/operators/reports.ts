// Helpers that the operators' definitions share.
import { MINUTE_MS } from "@/lib/core/common/durations";
import { listOf } from "@/lib/core/common/text";
import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { AddonPod, Report } from "./operator";

/** Longer than a healthy pod takes to start, or a healthy rollout keeps a budget at zero. */
export const STUCK_AFTER_MS = 15 * MINUTE_MS;

/** Whether an unready pod may simply still be starting. */
export function isStarting({ unschedulable, startedAt, phase }: Pod, now: string): boolean {
  if (unschedulable !== undefined) return false;
  return startedAt === null ? phase === "Pending" : Date.parse(now) - Date.parse(startedAt) < STUCK_AFTER_MS;
}

/** The severity of a stall that lasts until these pods are ready. */
export function severityOfUnready(pods: readonly Pod[], now: string): "blocker" | "confirm" {
  return pods.every((pod) => isStarting(pod, now)) ? "confirm" : "blocker";
}

export function unreadyAmong(pods: readonly Pod[]): Pod[] {
  return pods.filter(({ ready }) => !ready);
}

export function namesOf(items: readonly { readonly name: string }[]): string {
  return listOf(items.map(({ name }) => name));
}

/** "pg-2 is not ready", "pg-2 and pg-3 are not ready". */
export function notReady(pods: readonly Pod[]): string {
  return `${namesOf(pods)} ${pods.length === 1 ? "is" : "are"} not ready`;
}

/** Whether the budget's selector requires this label, with this value if one is given. */
export function selects({ selector }: Budget, key: string, value?: string): boolean {
  return (selector ?? []).some(
    (each) => each.key === key && each.operator === "In" && (value === undefined || each.values.includes(value)),
  );
}

/**
 * The report for a drain that waits for `controller` to do `task`, or null if one of its pods is ready. Finding no pod
 * is not proof that it is down, since it may run from an image of another name.
 */
export function controllerDown(controller: string, found: readonly AddonPod[], task: string): Report | null {
  if (found.some(({ pod }) => pod.ready)) return null;
  const common = { title: "Operator is not running", action: `get ${controller} running` };
  const waits = `A drain waits for ${controller} to ${task}`;
  if (found.length > 0) {
    return {
      ...common,
      severity: "blocker",
      message: `${waits}, and its pod ${notReady(found.map(({ pod }) => pod))}.`,
      fix: `Repair ${controller} before any node is drained.`,
    };
  }
  return {
    ...common,
    severity: "confirm",
    message: `${waits}, and no pod of it was found.`,
    fix: `Start ${controller}. If it runs from an image of another name, add that image under addons in the settings.`,
  };
}
