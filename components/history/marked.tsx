import type { ReactNode } from "react";

const LIST = ", ";

/** One or several versions. In each, the part that differs from its counterpart in `other` is highlighted. */
export function Marked({ value, other }: { value: string | null; other: string | null }): ReactNode {
  if (!value) return <span className="text-muted">–</span>;
  const others = (other ?? value).split(LIST);
  return (
    <span className="font-mono text-xs wrap-anywhere">
      {value.split(LIST).map((version, index, { length }) => {
        const counterpart = others.includes(version) ? version : (others[index] ?? others.at(-1) ?? "");
        const [same, different, rest] = splitAtDifference(version, counterpart);
        return (
          <span key={version} className="inline-block">
            {same}
            {different && <mark className="rounded-xs bg-accent/20 font-semibold text-ink">{different}</mark>}
            {rest}
            {index < length - 1 && ",\u00a0"}
          </span>
        );
      })}
    </span>
  );
}

/** What both begin with, what differs, and what both end with. No word or number is split. */
function splitAtDifference(text: string, other: string): string[] {
  const [own, others] = [text.split(/\b/), other.split(/\b/)];
  const start = own.findIndex((part, index) => part !== others[index]);
  if (start < 0) return [text];
  const end = own.findLastIndex((part, index) => part !== others[others.length - own.length + index]) + 1;
  return [own.slice(0, start), own.slice(start, end), own.slice(Math.max(start, end))].map((parts) => parts.join(""));
}
