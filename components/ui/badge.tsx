import clsx from "clsx";
import type { ReactNode } from "react";
import { TONE_ICONS, type Tone } from "./tone";

/** `quiet` drops the background, for what needs no attention. */
export function Badge({
  tone,
  quiet,
  title,
  children,
}: {
  tone: Tone;
  quiet?: boolean;
  title?: string;
  children: ReactNode;
}): ReactNode {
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
