import type { ComponentProps, MouseEvent, ReactNode } from "react";

/**
 * Leads to a place on this screen, and opens the fold that it is in. A plain link to a fragment would add a history
 * entry that Next does not know, to which Back could not return from another screen.
 */
export function JumpLink({ to, ...props }: { to: string } & Omit<ComponentProps<"a">, "href" | "onClick">): ReactNode {
  const jump = (event: MouseEvent): void => {
    event.preventDefault();
    const target = document.getElementById(to);
    if (!target) return;
    target.closest("details")?.setAttribute("open", "");
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  };
  return <a href={`#${to}`} onClick={jump} {...props} />;
}
