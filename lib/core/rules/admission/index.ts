import type { Rule } from "../rule";
import { apiserviceUnavailable } from "./apiservice-unavailable";
import { podRefused } from "./pod-refused";
import { webhookUnavailable } from "./webhook-unavailable";

export const ADMISSION_RULES: readonly Rule[] = [podRefused, webhookUnavailable, apiserviceUnavailable];
