// Every branch of the Eviction API's decision. The unit tests and the proof on a real API server both run these.
import type { BudgetOptions, PodOptions } from "./pods";

export interface EvictionCase {
  title: string;
  pod?: PodOptions;
  budgets: BudgetOptions[];
  refused: boolean;
}

const roomy: BudgetOptions = {};
const spent: BudgetOptions = { counts: [2, 2, 3] };
const short: BudgetOptions = { counts: [1, 2, 3] };
const unready: PodOptions = { ready: false };
const selecting = (selector: object | undefined): BudgetOptions => ({
  ...spent,
  spec: { maxUnavailable: 1, selector },
});
const expressing = (operator: string, ...values: string[]) =>
  selecting({ matchExpressions: [{ key: "app", operator, values }] });
const withPolicy = (budget: BudgetOptions, unhealthyPodEvictionPolicy: string): BudgetOptions => ({
  ...budget,
  spec: { maxUnavailable: 1, unhealthyPodEvictionPolicy },
});
const alwaysAllow = withPolicy(short, "AlwaysAllow");

export const EVICTION_CASES: EvictionCase[] = [
  { title: "no budget", budgets: [], refused: false },
  { title: "a budget with room", budgets: [roomy], refused: false },
  { title: "a spent budget", budgets: [spent], refused: true },
  { title: "maxUnavailable 0", budgets: [{ spec: { maxUnavailable: 0 }, counts: [3, 3, 3] }], refused: true },
  { title: "a budget with room whose status is outdated", budgets: [{ unobserved: true }], refused: true },
  { title: "two budgets with room", budgets: [roomy, roomy], refused: true },
  { title: "a pending pod", pod: { phase: "Pending", ready: false }, budgets: [short, short], refused: false },
  { title: "a succeeded pod", pod: { phase: "Succeeded", ready: false }, budgets: [short], refused: false },
  { title: "a failed pod", pod: { phase: "Failed", ready: false }, budgets: [short], refused: false },
  { title: "a pod in phase Unknown", pod: { phase: "Unknown", ready: false }, budgets: [short], refused: true },
  { title: "an unready pod, the rest healthy", pod: unready, budgets: [spent], refused: false },
  { title: "an unready pod, too few healthy", pod: unready, budgets: [short], refused: true },
  {
    title: "an unready pod, none needed and none healthy",
    pod: unready,
    budgets: [{ counts: [0, 0, 1] }],
    refused: true,
  },
  {
    title: "an unready pod, an outdated status",
    pod: unready,
    budgets: [{ ...spent, unobserved: true }],
    refused: false,
  },
  {
    title: "an unready pod, IfHealthyBudget",
    pod: unready,
    budgets: [withPolicy(short, "IfHealthyBudget")],
    refused: true,
  },
  { title: "an unready pod, AlwaysAllow", pod: unready, budgets: [alwaysAllow], refused: false },
  { title: "an unready pod, AlwaysAllow twice", pod: unready, budgets: [alwaysAllow, alwaysAllow], refused: true },
  { title: "a ready pod, AlwaysAllow", budgets: [alwaysAllow], refused: true },
  { title: "a selector for other pods", pod: { labels: { app: "db" } }, budgets: [spent], refused: false },
  { title: "no selector", budgets: [selecting(undefined)], refused: false },
  { title: "an empty selector", budgets: [selecting({})], refused: true },
  { title: "an empty selector, a pod with no labels", pod: { labels: {} }, budgets: [selecting({})], refused: true },
  { title: "a selector half met", budgets: [selecting({ matchLabels: { app: "web", tier: "1" } })], refused: false },
  { title: "In", budgets: [expressing("In", "db", "web")], refused: true },
  { title: "NotIn", budgets: [expressing("NotIn", "web")], refused: false },
  {
    title: "NotIn, without the label",
    pod: { labels: { tier: "1" } },
    budgets: [expressing("NotIn", "web")],
    refused: true,
  },
  { title: "Exists", budgets: [expressing("Exists")], refused: true },
  { title: "DoesNotExist", budgets: [expressing("DoesNotExist")], refused: false },
];
