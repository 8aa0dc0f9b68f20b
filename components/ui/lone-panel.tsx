import type { ReactNode } from "react";
import { Logo } from "./logo";

/** A page outside the dashboard. */
export function LonePanel({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className="grid min-h-dvh place-items-center p-4">
      <div className="card grid w-full max-w-sm gap-4 p-6">
        <h1 className="flex items-center gap-2.5 text-lg font-semibold">
          <Logo />
          {title}
        </h1>
        {children}
      </div>
    </main>
  );
}
