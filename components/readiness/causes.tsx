import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { FirstFew } from "@/components/ui/first-few";
import { Panel } from "@/components/ui/panel";
import { SEVERITY_TONES } from "@/components/ui/tone";
import type { Cause } from "@/lib/core/assess/causes";
import { formatNumber } from "@/lib/core/common/text";
import { HEADINGS } from "@/lib/core/report/readiness/outline";
import { type FindingContext, FindingItem } from "./finding-item";

export type CausePart = "forPeople" | "forPlan" | "warnings" | "info";

/**
 * How many findings of one cause are shown at first. Few are shown above the plan, so that one cause cannot push the
 * next off the screen.
 */
const MOST_SHOWN: Record<CausePart, number> = { forPeople: 3, forPlan: 2, warnings: 30, info: 5 };

interface CausesProps {
  part: CausePart;
  causes: readonly Cause[];
  context: FindingContext;
}

export function Causes({ part, causes, context }: CausesProps): ReactNode {
  if (causes.length === 0) return null;
  return (
    <Panel id={part} title={HEADINGS[part]} className="wrap-anywhere">
      <div>
        {causes.map(({ key, title, severity, findings }) => (
          <div
            key={key}
            className="grid items-start gap-x-4 gap-y-1 border-t py-2 last:pb-0 md:grid-cols-[17rem_minmax(0,1fr)] print:grid-cols-[11rem_minmax(0,1fr)]"
          >
            <h3 className="flex items-start gap-2 font-semibold print:flex-col print:gap-0">
              {/* Nobody has to act on what the plan clears, so it gets a neutral colour. */}
              <Badge tone={part === "forPlan" ? "neutral" : SEVERITY_TONES[severity]}>{severity}</Badge>{" "}
              <span className="min-w-0 leading-5">
                {title}{" "}
                {findings.length > 1 && (
                  <span className="font-normal text-muted">({formatNumber(findings.length)})</span>
                )}
              </span>
            </h3>
            <ul aria-label={title} className="space-y-1.5">
              <FirstFew most={MOST_SHOWN[part]} printsAll>
                {findings.map((finding) => (
                  <FindingItem key={finding.id} finding={finding} context={context} brief={part === "forPlan"} />
                ))}
              </FirstFew>
            </ul>
          </div>
        ))}
      </div>
    </Panel>
  );
}
