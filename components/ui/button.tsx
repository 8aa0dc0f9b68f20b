import clsx from "clsx";
import { type LucideIcon, X } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

const LOOKS = {
  plain: "control button",
  primary: "control primary",
  link: "link inline-flex items-center gap-1 print:hidden",
};

interface ButtonProps extends ComponentProps<"button"> {
  look?: keyof typeof LOOKS;
  icon?: LucideIcon;
}

export function Button({ look = "plain", icon: Icon, className, children, ...button }: ButtonProps): ReactNode {
  return (
    <button type="button" {...button} className={clsx(LOOKS[look], className)}>
      {Icon && <Icon size={14} aria-hidden className="shrink-0" />}
      {children}
    </button>
  );
}

/** Names a filter that is set, and removes it on a click. */
export function Chip({ text, onRemove }: { text: string; onRemove(): void }): ReactNode {
  return (
    <button
      type="button"
      aria-label={`Remove the filter ${text}`}
      onClick={onRemove}
      className="flex h-6 max-w-full items-center gap-1 rounded-full bg-accent/12 pr-1.5 pl-2.5 text-xs hover:bg-accent/20"
    >
      <span className="truncate">{text}</span>
      <X size={12} aria-hidden className="shrink-0" />
    </button>
  );
}
