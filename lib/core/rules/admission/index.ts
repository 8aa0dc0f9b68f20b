import type { Rule } from "../rule";
import { apiserviceUnavailable } from "./apiservice-unavailable";
import { webhookUnavailable } from "./webhook-unavailable";

export const ADMISSION_RULES: readonly Rule[] = [webhookUnavailable, apiserviceUnavailable];
