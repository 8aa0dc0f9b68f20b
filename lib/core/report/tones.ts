// One colour for each severity and verdict, on the page and in reports.
import type { Verdict } from "@/lib/core/assess/schema";
import type { Severity } from "@/lib/core/model/finding";
import type { Tone } from "./document/model";

export const SEVERITY_TONES: Record<Severity, Tone> = {
  blocker: "bad",
  confirm: "confirm",
  warning: "warning",
  info: "info",
};
export const VERDICT_TONES: Record<Verdict, Tone> = { ready: "good", blocked: "bad", unknown: "confirm" };
export const SUPPORT_TONES = { supported: "good", ending: "info", ended: "warning", unknown: "neutral" } as const;
