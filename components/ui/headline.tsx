import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { TONE_ICONS, type Tone } from "./tone";

/** The sentence with which each screen answers its question. */
export function Headline({
  tone,
  detail,
  children,
}: {
  tone: Tone | "loading";
  detail?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const Icon = tone === "loading" ? LoaderCircle : TONE_ICONS[tone];
  return (
    <div data-tone={tone === "loading" ? "neutral" : tone} className="flex min-w-0 gap-2.5">
      <Icon
        size={22}
        aria-hidden
        className={`mt-[3px] shrink-0 text-tone ${tone === "loading" ? "motion-safe:animate-spin" : ""}`}
      />
      <div className="min-w-0 wrap-anywhere">
        <h1 className="text-lg font-semibold tracking-tight sm:text-xl">{children}</h1>
        {detail && <p className="mt-0.5 text-muted">{detail}</p>}
      </div>
    </div>
  );
}
