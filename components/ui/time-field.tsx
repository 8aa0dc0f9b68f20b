import clsx from "clsx";
import { type InputHTMLAttributes, type ReactNode, useState } from "react";
import { dayAndTimeIn, timeText } from "./time-text";

interface TimeFieldProps {
  label: string;
  /** A date or a time, as the routes take it. */
  value: string;
  /** The first and the last day that can be chosen. */
  min?: string;
  max?: string;
  onValue(value: string): void;
}

/** A day and, if wanted, a time of that day in UTC. */
export function TimeField({ label, value, min = "2000-01-01", max, onValue }: TimeFieldProps): ReactNode {
  const { day, time } = dayAndTimeIn(value);
  return (
    <div className="control outline-accent has-focus-visible:outline-2">
      <span aria-hidden className="text-muted">
        {label}
      </span>
      <ValidInput
        type="date"
        aria-label={label}
        required
        min={min}
        max={max}
        value={day}
        onValid={(chosen) => onValue(timeText(chosen, time))}
      />
      <ValidInput
        type="time"
        aria-label={`${label}: time of day in UTC`}
        title="Time of day in UTC"
        value={time}
        onValid={(chosen) => day && onValue(timeText(day, chosen))}
      />
    </div>
  );
}

type ValidInputProps = InputHTMLAttributes<HTMLInputElement> & { onValid(value: string): void };

/** It passes a value on only once it is complete and within its limits, since a half-typed date is neither. */
function ValidInput({ value, onValid, ...attributes }: ValidInputProps): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <input
      {...attributes}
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
