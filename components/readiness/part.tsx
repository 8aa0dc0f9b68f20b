import type { ReactNode } from "react";
import { Panel } from "@/components/ui/panel";
import { HEADINGS } from "@/lib/core/report/readiness/outline";

interface PartProps {
  name: keyof typeof HEADINGS;
  aside?: ReactNode;
  children: ReactNode;
}

/** One part of the outline, which a link can lead to by its name. */
export function Part({ name, aside, children }: PartProps): ReactNode {
  return (
    <div id={name} className="min-w-0 scroll-mt-3">
      <Panel title={HEADINGS[name]} aside={aside} className="wrap-anywhere">
        {children}
      </Panel>
    </div>
  );
}
