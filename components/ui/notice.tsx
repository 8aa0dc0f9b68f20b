import type { ReactNode } from "react";
import { TONE_ICONS, type Tone } from "./tone";

export function Notice({ tone, title, children }: { tone: Tone; title?: string; children?: ReactNode }): ReactNode {
  const Icon = TONE_ICONS[tone];
  return (
    <div
      data-tone={tone}
      role={tone === "bad" ? "alert" : "status"}
      className="flex gap-2 rounded-lg border border-tone-fill/35 bg-tone-fill/8 px-3 py-2 text-[13px]"
    >
      <Icon size={15} aria-hidden className="mt-0.5 shrink-0 text-tone" />
      <div className="min-w-0 flex-1 wrap-anywhere">
        {title && <strong className="font-semibold">{title} </strong>}
        {children}
      </div>
    </div>
  );
}
