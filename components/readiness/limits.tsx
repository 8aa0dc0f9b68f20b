import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { reasonsWithoutRemedy, requestsFor } from "@/lib/core/assess/missing-evidence";
import type { Readiness } from "@/lib/core/assess/schema";
import { findingTitle, groupedGaps, reachOfFinding, waiverSentence } from "@/lib/core/report/wording";

/** What the verdict does not rest on: the checks that could not run or were skipped, and the findings that were waived. */
export function VerdictLimits({ readiness }: { readiness: Readiness }): ReactNode {
  const gaps = groupedGaps(readiness).filter(({ cause }) => cause !== "not-applicable");
  const { waived, neverChecked, missingEvidence } = readiness;
  return (
    <section aria-label="Limits of the verdict" className="card divide-y px-3.5 text-xs wrap-anywhere *:py-2">
      {missingEvidence.length > 0 && (
        <Part title="To settle it">
          {requestsFor(missingEvidence).map(({ action, items, how }) => (
            <li key={action}>
              <span className="font-medium">{action}:</span>
              <ul className="list-disc gap-x-6 pl-4 marker:text-muted lg:columns-2 xl:columns-3">
                {items.map((item) => (
                  <li key={item} className="break-inside-avoid">
                    {item}
                  </li>
                ))}
              </ul>
              <span className="text-muted">{how}</span>
            </li>
          ))}
          {reasonsWithoutRemedy(missingEvidence).map((reason) => (
            <li key={reason}>{reason}</li>
          ))}
        </Part>
      )}
      {gaps.length > 0 && (
        <Part title="Not checked">
          {gaps.map(({ rules, cause, reason, decisive }) => (
            <li key={cause + reason}>
              {decisive && <Badge tone="confirm">needed</Badge>} {reason}{" "}
              <span className="font-mono text-[11px] text-muted">{rules.join(", ")}</span>
            </li>
          ))}
        </Part>
      )}
      {waived.length > 0 && (
        <Part title="Waived">
          {waived.map((finding) => (
            <li key={finding.id + finding.reason}>
              <span className="font-medium">{findingTitle(finding)}.</span> {finding.message}{" "}
              <span className="text-muted">
                {[reachOfFinding(finding), waiverSentence(finding)].filter(Boolean).join(" · ")}
              </span>
            </li>
          ))}
        </Part>
      )}
      <p className="text-muted">{neverChecked}</p>
    </section>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="grid gap-x-3 gap-y-1 leading-5 sm:grid-cols-[5rem_1fr]">
      <h2 className="font-semibold">{title}</h2>
      <ul aria-label={title} className="min-w-0 space-y-1">
        {children}
      </ul>
    </div>
  );
}
