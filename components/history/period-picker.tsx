import type { ReactNode } from "react";
import { useFleet } from "@/components/data/fleet";
import { changeUrl, useUrl } from "@/components/data/url-state";
import { DayField } from "@/components/ui/day-field";
import { DAY_MS } from "@/lib/core/common/durations";
import type { Period } from "@/lib/core/history/coverage";
import { dayOf, formatTime } from "@/lib/core/history/time";

const PRESETS = { "24 hours": 1, "7 days": 7, "30 days": 30, All: Number.POSITIVE_INFINITY };

/** A preset writes the time at which it starts, so that its link starts there tomorrow too. */
export function PeriodPicker({ held, period }: { held: Period | undefined; period: Period | undefined }): ReactNode {
  const url = useUrl();
  const now = useFleet().status?.now ?? 0;
  const limits = { min: held && dayOf(held.since), max: held && dayOf(held.until) };
  const dayIn = (name: string, shown: number | undefined): string =>
    /^\d{4}-\d\d-\d\d/.exec(url.get(name) ?? "")?.[0] ?? (shown ? dayOf(shown) : "");
  return (
    <>
      <DayField label="From" {...limits} day={dayIn("from", period?.since)} onDay={(from) => changeUrl({ from })} />
      <DayField label="To" {...limits} day={dayIn("to", period?.until)} onDay={(to) => changeUrl({ to })} />
      <div className="control gap-0 divide-x overflow-hidden px-0">
        {Object.entries(PRESETS).map(([title, days]) => (
          <button
            key={title}
            type="button"
            onClick={() => changeUrl({ from: formatTime(Math.max(held?.since ?? 0, now - days * DAY_MS)), to: null })}
            className="button h-full px-2.5 -outline-offset-2"
          >
            {title}
          </button>
        ))}
      </div>
    </>
  );
}
