import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { TONE_ICONS, type Tone } from "./tone";

interface BadgeProps extends ComponentProps<"span"> {
  tone: Tone;
  /** Drops the background, for what needs no attention. */
  quiet?: boolean;
}

export function Badge({ tone, quiet, title, children }: BadgeProps): ReactNode {
  const Icon = TONE_ICONS[tone];
  return (
    <span
      data-tone={tone}
      title={title}
      className={clsx(
        "inline-flex h-5 shrink-0 items-center gap-1 rounded align-middle text-xs font-medium whitespace-nowrap text-tone",
        !quiet && "bg-tone-fill/12 px-1.5",
      )}
    >
      <Icon size={12} aria-hidden />
      {children}
    </span>
  );
}

export function Swatch({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <span data-tone={tone} className="inline-flex items-center gap-1.5 text-xs whitespace-nowrap text-muted">
      <span className="size-2 shrink-0 rounded-xs bg-tone-fill" />
      {children}
    </span>
  );
}
