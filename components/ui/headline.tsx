import clsx from "clsx";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { WholeDates } from "./text";
import { TONE_ICONS, type Tone } from "./tone";

interface HeadlineProps {
  tone: Tone | "loading";
  detail?: ReactNode;
  /** What stands to its right, or under it on a narrow screen. */
  aside?: ReactNode;
  children: ReactNode;
}

/** The sentence with which each screen answers its question. */
export function Headline({ tone, detail, aside, children }: HeadlineProps): ReactNode {
  const isLoading = tone === "loading";
  const Icon = isLoading ? LoaderCircle : TONE_ICONS[tone];
  return (
    <div className="flex flex-wrap items-start gap-x-8 gap-y-3">
      <div data-tone={isLoading ? "neutral" : tone} className="flex min-w-0 flex-1 basis-xl gap-2.5">
        <Icon
          size={22}
          aria-hidden
          className={clsx("mt-[3px] shrink-0 text-tone", isLoading && "motion-safe:animate-spin")}
        />
        <div className="min-w-0 wrap-anywhere">
          <h1 className="text-lg font-semibold tracking-tight sm:text-xl">{children}</h1>
          {detail && (
            <p className="mt-0.5 text-muted">{typeof detail === "string" ? <WholeDates text={detail} /> : detail}</p>
          )}
        </div>
      </div>
      {aside && <div className="flex max-w-full flex-wrap gap-2">{aside}</div>}
    </div>
  );
}
