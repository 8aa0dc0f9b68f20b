import type { ReactNode } from "react";

/** A value with the words and numbers marked that `other` does not have in the same place. */
export function Marked({ value, other }: { value: string | null; other: string | null }): ReactNode {
  if (!value) return <span className="text-muted">–</span>;
  const [own, others] = [value, other ?? value].map((text) => text.split(/([^\p{L}\d]+)/u)) as [string[], string[]];
  const start = own.findIndex((part, index) => part !== others[index]);
  const end = own.findLastIndex((part, index) => part !== others[others.length - own.length + index]) + 1;
  const differs = start >= 0 && end > start;
  return (
    <span className="font-mono text-xs wrap-anywhere">
      {differs ? own.slice(0, start).join("") : value}
      {differs && (
        <mark className="rounded-xs bg-accent/15 font-semibold text-ink">{own.slice(start, end).join("")}</mark>
      )}
      {differs && own.slice(end).join("")}
    </span>
  );
}
