import { type ReactNode, useId, useState } from "react";
import { faultInValue } from "@/lib/core/plan/placeholders";
import type { Placeholder } from "@/lib/core/plan/schema";

type Values = ReadonlyMap<string, string>;

/** Kept outside the component, so that a visit to a finding's nodes does not empty the form. */
const BY_CLUSTER = new Map<string, Values>();

/**
 * What the user has filled in for one cluster. It stays out of the URL, so that no link can put words into a command.
 */
export function usePlaceholderValues(cluster: string): [Values, FillInProps["onChange"]] {
  const [, setLatest] = useState<Values>();
  const values = BY_CLUSTER.get(cluster) ?? new Map<string, string>();
  const set = (name: string, value: string): void => {
    const next = new Map(values).set(name, value.trim());
    BY_CLUSTER.set(cluster, next);
    setLatest(next);
  };
  return [values, set];
}

interface FillInProps {
  placeholders: readonly Placeholder[];
  values: Values;
  onChange(name: string, value: string): void;
}

/** One field for each thing that the commands need and Skewboard cannot know. */
export function FillIn({ placeholders, values, onChange }: FillInProps): ReactNode {
  const id = useId();
  if (placeholders.length === 0) return null;
  return (
    <fieldset aria-label="Fill in" className="min-w-0 space-y-1.5 border-t pt-3 text-[13px] print:hidden">
      <h3 className="font-semibold">
        Fill in <span className="font-normal text-muted">once, and every command follows.</span>
      </h3>
      <div className="grid grid-cols-[repeat(auto-fill,minmax(14rem,1fr))] items-start gap-x-2.5 gap-y-2">
        {placeholders.map(({ name, meaning }) => {
          const value = values.get(name) ?? "";
          const fault = value === "" ? null : faultInValue(name, value);
          return (
            <div key={name} className="grid gap-0.5">
              <label htmlFor={id + name} className="caption">
                {meaning}
              </label>
              <input
                id={id + name}
                value={value}
                placeholder={name}
                onChange={({ target }) => onChange(name, target.value)}
                aria-invalid={fault !== null}
                aria-describedby={fault ? `${id + name}-fault` : undefined}
                spellCheck={false}
                autoCapitalize="none"
                className="control h-7 w-full font-mono text-xs"
              />
              {fault && (
                <p id={`${id + name}-fault`} data-tone="bad" className="text-xs text-tone">
                  {fault}
                </p>
              )}
            </div>
          );
        })}
      </div>
    </fieldset>
  );
}
