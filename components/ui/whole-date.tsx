import type { ReactNode } from "react";

/** A date in running text, which a browser would otherwise break at a hyphen. */
export function WholeDate({ day }: { day: string }): ReactNode {
  return <time className="whitespace-nowrap">{day}</time>;
}
