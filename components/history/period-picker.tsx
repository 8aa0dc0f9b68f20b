import clsx from "clsx";
import { type ComponentProps, type ReactNode, useState } from "react";
import { useFleet } from "@/components/data/fleet";
import { changeUrl, useUrl } from "@/components/data/url-state";
import { dayAndTimeIn, timeText } from "@/components/ui/time-text";
import { DAY_MS } from "@/lib/core/common/durations";
import type { Period } from "@/lib/core/history/coverage";
import { dayOf, formatTime } from "@/lib/core/history/time";

const PRESETS = { "24 hours": 1, "7 days": 7, "30 days": 30, All: Number.POSITIVE_INFINITY };

/** A preset such as "last 7 days" puts its start time in the URL, so that the link shows the same start tomorrow. */
export function PeriodPicker({ held, period }: { held: Period | undefined; period: Period | undefined }): ReactNode {
  const url = useUrl();
  const now = useFleet().status?.now ?? 0;
  const field = (name: "from" | "to", label: string, shown: number | undefined): ReactNode => {
    const { day, time } = dayAndTimeIn(url.get(name) ?? (shown ? dayOf(shown) : ""));
    const set = (newDay: string, newTime: string): void => changeUrl({ [name]: timeText(newDay, newTime) });
    const limits = { min: held ? dayOf(held.since) : "2000-01-01", max: held && dayOf(held.until) };
    return (
      <div className="control outline-accent has-focus-visible:outline-2">
        <span aria-hidden className="text-muted">
          {label}
        </span>
        <ValidInput
          type="date"
          aria-label={label}
          required
          {...limits}
          value={day}
          onValid={(next) => set(next, time)}
        />
        <ValidInput
          type="time"
          aria-label={`${label}: time of day in UTC`}
          title="Time of day in UTC"
          value={time}
          onValid={(next) => day && set(day, next)}
        />
      </div>
    );
  };
  return (
    <>
      {" "}
      {field("from", "From", period?.since)}
      {field("to", "To", period?.until)}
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

/** Passes a value on only once it is complete and within its limits, since a half-typed date is neither. */
function ValidInput({
  value,
  onValid,
  ...input
}: ComponentProps<"input"> & { onValid(value: string): void }): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <input
      {...input}
      value={typed ?? value}
      onChange={({ target }) => {
        setTyped(target.value);
        if (target.validity.valid) onValid(target.value);
      }}
      onBlur={() => setTyped(null)}
      className={clsx("bg-surface tabular-nums outline-none", value ? "font-medium" : "text-muted")}
    />
  );
}
