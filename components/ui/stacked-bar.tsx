import type { ReactNode } from "react";
import type { Tone } from "./tone";

export interface Share {
  label: string;
  count: number;
  tone: Tone;
}

export function StackedBar({ shares }: { shares: readonly Share[] }): ReactNode {
  const present = shares.filter(({ count }) => count > 0);
  return (
    <div
      role="img"
      aria-label={present.map(({ label, count }) => `${label}: ${count}`).join(", ")}
      className="flex h-2.5 gap-px overflow-hidden rounded-sm"
    >
      {present.map(({ label, count, tone }) => (
        <span
          key={label}
          data-tone={tone}
          title={`${label}: ${count}`}
          className="min-w-1 bg-tone-fill"
          style={{ flexGrow: count }}
        />
      ))}
    </div>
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
