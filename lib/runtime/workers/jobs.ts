import { readinessOf } from "@/lib/core/assess/readiness";
import { nodesOfFinding } from "@/lib/server/screens/finding-link";
import { readinessScreen } from "@/lib/server/screens/readiness-screen";
import { type Job, verdictJob } from "./judge";

/** Every job that a server runs. A function cannot be sent to a thread, so its index in this list is sent instead. */
export const JOBS: readonly Job<never, unknown>[] = [readinessOf, readinessScreen, verdictJob, nodesOfFinding];
