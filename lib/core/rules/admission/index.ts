import type { Rule } from "../rule";
import { apiserviceUnavailable } from "./apiservice-unavailable";
import { podRefused } from "./pod-refused";
import { policyRefused } from "./policy-refused";
import { webhookUnavailable } from "./webhook-unavailable";

export const ADMISSION_RULES: readonly Rule[] = [podRefused, policyRefused, webhookUnavailable, apiserviceUnavailable];
