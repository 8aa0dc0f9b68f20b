import { readinessOf } from "@/lib/core/assess/readiness";
import type { Job } from "@/lib/fleet/judge";
import { briefVerdictOf } from "@/lib/fleet/verdicts";
import { nodesOfFinding } from "../screens/finding-link";
import { readinessScreen } from "../screens/readiness-screen";

/** Every job that a server runs. A function cannot be sent to a thread, so its place in this list is. */
export const JOBS: readonly Job<never, unknown>[] = [readinessOf, readinessScreen, briefVerdictOf, nodesOfFinding];
