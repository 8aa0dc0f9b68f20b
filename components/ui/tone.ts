import { CircleCheck, CircleDashed, CircleHelp, Info, type LucideIcon, OctagonX, TriangleAlert } from "lucide-react";
import type { Skew } from "@/lib/core/model/skew";
import type { Tone } from "@/lib/core/report/document/model";

export { SEVERITY_TONES, SUPPORT_TONES, VERDICT_TONES } from "@/lib/core/report/tones";
export type { Tone };

/**
 * The icon of each tone. A tone is always shown with a word or its icon, never by colour alone. Setting `data-tone` on
 * an element colours `text-tone` and `bg-tone-fill` inside it.
 */
export const TONE_ICONS: Record<Tone, LucideIcon> = {
  good: CircleCheck,
  info: Info,
  warning: TriangleAlert,
  confirm: CircleHelp,
  bad: OctagonX,
  neutral: CircleDashed,
};

export const SKEW_TONES: Record<Skew, Tone> = {
  current: "good",
  behind: "info",
  "at-limit": "warning",
  "too-old": "bad",
  "too-new": "bad",
  unknown: "neutral",
};

export function skewWords(skew: Skew): string {
  return skew.replace("-", " ");
}
