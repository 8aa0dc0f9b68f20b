import { ADDON_RULES } from "./addons";
import { ADMISSION_RULES } from "./admission";
import { INPUT_RULES } from "./input";
import { NODE_RULES } from "./nodes";
import { REMOVAL_RULES } from "./removals";
import type { Rule } from "./rule";
import { SKEW_RULES } from "./skew";
import { SUPPORT_RULES } from "./support";
import { WORKLOAD_RULES } from "./workloads";

/** Every rule, in the order in which results list them. */
export const RULES: readonly Rule[] = [
  ...SKEW_RULES,
  ...SUPPORT_RULES,
  ...NODE_RULES,
  ...WORKLOAD_RULES,
  ...ADMISSION_RULES,
  ...REMOVAL_RULES,
  ...ADDON_RULES,
  ...INPUT_RULES,
];
