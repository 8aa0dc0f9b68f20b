import type { Rule } from "../rule";
import { removedApi } from "./removed-api";

export const REMOVAL_RULES: readonly Rule[] = [removedApi];
