// The entry of a judging thread.
import { getPriority, setPriority } from "node:os";
import { parentPort } from "node:worker_threads";
import { type Assessment, assess } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { INVENTORY_KINDS, type KindName } from "@/lib/core/evidence/registry";
import { failedOutcome, type Outcome } from "../outcome";
import { JOBS } from "./jobs";
import { type Order, type Slice, withItems } from "./messages";

/** Lowers the worker's priority, so that requests are answered first. */
const NICENESS = 5;

const lists = new Map<KindName, unknown[]>();
const earlierLists = new Map<KindName, readonly unknown[]>();
let criteria: Criteria | undefined;
let last: ({ assessment: Assessment } & Pick<Order, "clusterId" | "assessmentId">) | undefined;

// Only on Linux does a thread have a priority of its own.
if (process.platform === "linux" && getPriority() < NICENESS) {
  try {
    setPriority(NICENESS);
  } catch (error) {
    // A sandbox may forbid changing the priority, which affects only speed.
    if (!(error instanceof Error && error.name === "SystemError")) throw error;
  }
}

parentPort?.on("message", (message: Slice | Order) => {
  if ("items" in message) take(message);
  else parentPort?.postMessage(answerTo(message));
});

function take({ name, isFirst, items }: Slice): void {
  if (isFirst) {
    if (INVENTORY_KINDS.includes(name)) earlierLists.set(name, lists.get(name) ?? []);
    lists.set(name, []);
  }
  const earlier = earlierLists.get(name);
  lists.get(name)?.push(...items.map((item) => (earlier && typeof item === "number" ? earlier[item] : item)));
}

function answerTo(order: Order): Outcome<unknown> {
  criteria = order.criteria ?? criteria;
  try {
    const job = JOBS[order.job];
    if (!job || !criteria) throw new Error("A judging thread lacks its job or its criteria.");
    return { result: job(assessmentFor(order, criteria), order.asked as never, criteria) };
  } catch (error) {
    return failedOutcome(error);
  }
}

/** Questions about the same nodes share one parsed cluster, and with it one rehearsal. */
function assessmentFor({ reading: sent, clusterId, assessmentId }: Order, criteria: Criteria): Assessment {
  if (last?.assessmentId === assessmentId) return last.assessment;
  const reading = { ...sent, capture: sent.capture && withItems(sent.capture, (name) => lists.get(name) ?? []) };
  const { cluster, rows, findings } =
    last?.clusterId === clusterId ? last.assessment : assess(reading, reading, criteria);
  last = { clusterId, assessmentId, assessment: { ...reading, cluster, rows, findings } };
  return last.assessment;
}
