import clsx from "clsx";
import type { ReactNode } from "react";
import type { BarPart } from "@/lib/core/report/document/model";

/** The bar is hidden from screen readers, so the same must be said in words beside it. */
export function StackedBar({ parts, className }: { parts: readonly BarPart[]; className: string }): ReactNode {
  return (
    <span aria-hidden className={clsx("flex gap-px overflow-hidden rounded-sm bg-raised", className)}>
      {parts.map(
        ({ size, tone }) =>
          size > 0 && (
            <span
              key={tone}
              data-tone={tone}
              className={tone ? "min-w-1 bg-tone-fill" : ""}
              style={{ flexGrow: size }}
            />
          ),
      )}
    </span>
  );
}
