import { type ReactNode, useState } from "react";

interface DayFieldProps {
  label: string;
  day: string;
  min?: string;
  max?: string;
  onDay(day: string): void;
}

/** A date that is passed on only once it is whole and within its limits, since typing goes through many that are not. */
export function DayField({ label, day, min = "2000-01-01", max, onDay }: DayFieldProps): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <label className="control outline-accent has-focus-visible:outline-2">
      <span className="text-muted">{label}</span>
      <input
        type="date"
        required
        min={min}
        max={max}
        value={typed ?? day}
        onChange={({ target }) => {
          setTyped(target.value);
          if (target.validity.valid) onDay(target.value);
        }}
        onBlur={() => setTyped(null)}
        className="bg-surface font-medium tabular-nums outline-none"
      />
    </label>
  );
}
