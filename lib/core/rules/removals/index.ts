import type { Rule } from "../rule";
import { removedApi } from "./removed-api";
import { removedSetting } from "./removed-setting";

export const REMOVAL_RULES: readonly Rule[] = [removedApi, removedSetting];
