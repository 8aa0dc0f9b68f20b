import { Popover } from "radix-ui";
import type { ReactNode } from "react";

/** A button that opens a small panel. */
export function Menu({ label, face, children }: { label: string; face: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Popover.Root>
      <Popover.Trigger className="control button">{face}</Popover.Trigger>
      <Popover.Content
        aria-label={label}
        align="start"
        sideOffset={4}
        collisionPadding={8}
        className="card z-30 max-w-[calc(100vw-1rem)] p-1.5 text-[13px] shadow-lg"
      >
        {children}
      </Popover.Content>
    </Popover.Root>
  );
}
