import type { ReactNode } from "react";

export const ROWS_ID = "node-rows";

/** Every bar and cell of the charts is a link, so the keyboard needs a way past them. It shows only when focused. */
export function SkipLink(): ReactNode {
  return (
    <button
      type="button"
      onClick={() => document.querySelector<HTMLElement>(`#${ROWS_ID} button`)?.focus()}
      className="control primary fixed top-2 left-2 z-50 not-focus:-translate-y-16"
    >
      Skip to the table
    </button>
  );
}
