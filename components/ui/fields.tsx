import clsx from "clsx";
import { type ComponentProps, type FormEvent, type ReactNode, useId, useState } from "react";
import { changeUrl, useUrl } from "@/components/data/url-state";
import { detailOf, type ProblemDetail } from "@/lib/core/common/problem";
import { ProblemText } from "./notice";

interface ChoiceProps<Value extends string> {
  label: string;
  /** Each value's title, in order. */
  options: Record<Value, string>;
  value: Value;
  onChange(value: Value): void;
  className?: string;
}

export function Select({ label, options, value, onChange, className }: ChoiceProps<string>): ReactNode {
  return (
    <label className={clsx("control pr-1 outline-accent has-focus-visible:outline-2", className)}>
      <span className="text-muted">{label}</span>
      <select
        value={value}
        onChange={({ target }) => onChange(target.value)}
        className="max-w-36 truncate bg-surface font-medium outline-none"
      >
        {Object.entries(options).map(([each, title]) => (
          <option key={each} value={each}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Chooses the value of a parameter of the URL. The option "" leaves the parameter out. */
export function UrlSelect({
  name,
  ...select
}: { name: string } & Omit<ChoiceProps<string>, "value" | "onChange">): ReactNode {
  return (
    <Select {...select} value={useUrl().get(name) ?? ""} onChange={(value) => changeUrl({ [name]: value || null })} />
  );
}

/** Options whose titles are their values. */
export function optionsOf(values: readonly string[]): Record<string, string> {
  return Object.fromEntries(values.map((value) => [value, value]));
}

/** A few choices side by side. */
export function Segmented<T extends string>({ label, options, value, onChange, className }: ChoiceProps<T>): ReactNode {
  const name = useId();
  return (
    <fieldset aria-label={label} className={clsx("segments", className)}>
      {(Object.keys(options) as T[]).map((option) => (
        <label key={option}>
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option)}
            className="cover"
          />
          {options[option]}
        </label>
      ))}
    </fieldset>
  );
}

export function Checkbox({ className, title, children, ...input }: ComponentProps<"input">): ReactNode {
  return (
    <label
      title={title}
      className={clsx("flex min-h-7 cursor-pointer items-center gap-2 text-ink wrap-anywhere", className)}
    >
      <input type="checkbox" {...input} className="shrink-0" />
      {children}
    </label>
  );
}

/** Turns a parameter of the URL on and off. */
export function UrlSwitch({ name, ...box }: ComponentProps<"input"> & { name: string }): ReactNode {
  const isOn = useUrl().has(name, "1");
  const toggle = (): void => changeUrl({ [name]: isOn ? null : "1" });
  return <Checkbox {...box} role="switch" checked={isOn} onChange={toggle} className="text-[13px] print:hidden" />;
}

interface FormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  /** Gets the fields by name. What it throws is shown under them. */
  onSubmit(fields: Partial<Record<string, string>>): unknown;
}

export function Form({ onSubmit, children, ...form }: FormProps): ReactNode {
  const [problem, setProblem] = useState<ProblemDetail | null>(null);
  const submit = async (event: FormEvent<HTMLFormElement>): Promise<void> => {
    event.preventDefault();
    const fields = [...new FormData(event.currentTarget)].map(([name, value]) => [name, String(value).trim()]);
    try {
      await onSubmit(Object.fromEntries(fields));
      setProblem(null);
    } catch (error) {
      setProblem(detailOf(error));
    }
  };
  return (
    <form {...form} onSubmit={submit}>
      {children}
      <ProblemText problem={problem} />
    </form>
  );
}
