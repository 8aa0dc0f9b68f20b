import type { ReactNode } from "react";
import type { ProblemDetail } from "@/lib/core/common/problem";
import { Scroller } from "./panel";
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

interface ProblemProps {
  problem: ProblemDetail | null | undefined;
  tone?: Tone;
  children?: ReactNode;
}

/** A failure's cause and next step. */
export function ProblemNotice({ problem, tone = "bad", children }: ProblemProps): ReactNode {
  if (!problem) return null;
  return (
    <Notice tone={tone} title={problem.message}>
      {problem.hint} {children}
    </Notice>
  );
}

/** A failure in one line, beside the control that caused it. */
export function ProblemText({ problem }: ProblemProps): ReactNode {
  if (!problem) return null;
  return (
    <span role="alert" data-tone="bad" className="block w-full text-xs text-tone wrap-anywhere">
      {problem.message} {problem.hint}
    </span>
  );
}

/** A notice that shows one line until it is opened, so that many clusters' messages do not fill the screen. */
export function FoldedNotice({ tone, title, children }: { tone: Tone; title: string; children: ReactNode }): ReactNode {
  return (
    <Notice tone={tone}>
      <details>
        <summary className="font-semibold">{title}</summary>
        <Scroller label={title} className="mt-1.5 max-h-64 space-y-1.5">
          {children}
        </Scroller>
      </details>
    </Notice>
  );
}
