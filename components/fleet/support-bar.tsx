import type { ReactNode } from "react";
import { SUPPORT_TONES } from "@/components/ui/tone";
import type { FleetRow } from "@/lib/core/assess/fleet-schema";
import { YEAR_MS } from "@/lib/core/common/durations";
import { supportWords } from "@/lib/core/report/fleet-wording";

const YEARS_BACK = 1;
const YEARS_AHEAD = 2;

/** Standard and extended support, on a scale that is the same in every row, with today marked. */
export function SupportBar({ row, today }: { row: FleetRow; today: string }): ReactNode {
  const { support, standardEnds, extendedEnds } = row;
  const [counted, other] = supportWords(row);
  if (standardEnds === null) return <span className="text-muted">{counted}</span>;
  const percentOf = (day: string): string => {
    const years = (Date.parse(day) - Date.parse(today)) / YEAR_MS + YEARS_BACK;
    return `${Math.min(100, Math.max(0, (100 * years) / (YEARS_BACK + YEARS_AHEAD)))}%`;
  };
  return (
    <div data-tone={SUPPORT_TONES[support]} className="space-y-1.5 pt-1.5 text-xs print:space-y-0.5 print:pt-1">
      <div aria-hidden className="relative h-2 rounded-sm bg-raised *:absolute">
        {extendedEnds && (
          <span style={{ width: percentOf(extendedEnds) }} className="inset-y-0 rounded-sm bg-tone-fill/35" />
        )}
        <span style={{ width: percentOf(standardEnds) }} className="inset-y-0 rounded-sm bg-tone-fill" />
        <span title="Today" style={{ left: percentOf(today) }} className="-inset-y-0.5 w-0.5 bg-ink" />
      </div>
      <p className="flex flex-wrap justify-between gap-x-2 whitespace-nowrap">
        <span className="text-tone">{counted} </span>
        {other && <span className="text-muted">{other}</span>}
      </p>
    </div>
  );
}

/** The bars' scale, for the column's heading. */
export function TodayLabel(): ReactNode {
  return (
    <div aria-hidden className="relative h-3.5 text-[11px] leading-3.5 font-normal whitespace-nowrap *:absolute">
      <span
        style={{ left: `${(100 * YEARS_BACK) / (YEARS_BACK + YEARS_AHEAD)}%` }}
        className="-translate-x-1/2 text-ink"
      >
        today
      </span>
      <span className="right-0">in {YEARS_AHEAD} years</span>
    </div>
  );
}
