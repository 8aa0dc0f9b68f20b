import { type ReactNode, useId } from "react";

interface SegmentedProps<T extends string> {
  label: string;
  options: Record<T, string>;
  value: T;
  onChange(value: T): void;
}

export function Segmented<T extends string>({ label, options, value, onChange }: SegmentedProps<T>): ReactNode {
  const name = useId();
  return (
    <fieldset aria-label={label} className="control gap-0.5 bg-raised px-0.5">
      {(Object.keys(options) as T[]).map((option) => (
        <label
          key={option}
          className="relative rounded px-2 py-[3px] text-muted outline-accent has-checked:bg-surface has-checked:font-medium has-checked:text-ink has-checked:shadow-sm has-focus-visible:outline-2"
        >
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option)}
            className="absolute inset-0 size-full cursor-pointer opacity-0"
          />
          {options[option]}
        </label>
      ))}
    </fieldset>
  );
}
