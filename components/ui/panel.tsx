import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

interface PanelProps extends ComponentProps<"section"> {
  title: string;
  aside?: ReactNode;
  /** For a row of panels above a table: tighter, and with headings of one height. */
  compact?: boolean;
}

export function Panel({ title, aside, compact, className, children, ...section }: PanelProps): ReactNode {
  return (
    <section
      {...section}
      aria-label={title}
      className={clsx(
        "card flex scroll-mt-3 flex-col text-[13px]",
        compact ? "gap-1 px-3 py-2 *:first:min-h-6" : "gap-2.5 p-3.5",
        className,
      )}
    >
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 break-after-avoid">
        <h2 className="font-semibold">{title}</h2>
        {typeof aside === "string" ? <span className="caption">{aside}</span> : aside}
      </div>
      {children}
    </section>
  );
}

/** A box that scrolls, also by keyboard, and that prints whole. */
export function Scroller({ label, className, children }: ComponentProps<"section"> & { label: string }): ReactNode {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard can only scroll what it can focus
      tabIndex={0}
      className={clsx("relative overflow-auto print:max-h-none print:overflow-visible", className)}
    >
      {children}
    </section>
  );
}
