import clsx from "clsx";
import { ChevronDown, type LucideIcon } from "lucide-react";
import { Popover } from "radix-ui";
import type { ReactNode } from "react";
import { Button } from "./button";

interface MenuProps {
  /** The panel's name, for screen readers. */
  label: string;
  face: ReactNode;
  icon?: LucideIcon;
  /** Classes for the button that opens the menu. */
  className?: string;
  children: ReactNode;
}

/** A button that opens a small panel. */
export function Menu({ label, face, icon, className, children }: MenuProps): ReactNode {
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button icon={icon} className={clsx("max-w-80 text-ink", className)}>
          <span className="truncate">{face}</span>
          {!icon && <ChevronDown size={14} aria-hidden className="shrink-0 text-muted" />}
        </Button>
      </Popover.Trigger>
      <Popover.Content
        aria-label={label}
        align="start"
        sideOffset={4}
        collisionPadding={8}
        className="card z-30 border-edge max-w-[calc(100vw-1rem)] p-1.5 text-[13px] text-ink shadow-lg"
      >
        {children}
      </Popover.Content>
    </Popover.Root>
  );
}
