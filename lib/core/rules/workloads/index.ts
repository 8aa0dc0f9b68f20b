import type { Rule } from "../rule";
import { daemonsetCoverage } from "./daemonset-coverage";
import { drainBlocked } from "./drain-blocked";
import { drainCaution } from "./drain-caution";
import { drainStranded } from "./drain-stranded";
import { poolHeld } from "./pool-held";

export const WORKLOAD_RULES: readonly Rule[] = [drainBlocked, drainStranded, drainCaution, poolHeld, daemonsetCoverage];
