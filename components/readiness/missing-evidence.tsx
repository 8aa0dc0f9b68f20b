import type { ReactNode } from "react";
import { requestsFor } from "@/lib/core/assess/missing-evidence";
import type { Readiness } from "@/lib/core/assess/schema";
import type { Outline } from "@/lib/core/report/readiness/outline";
import { Part } from "./part";

/** All that the checks lack, asked for once. */
export function MissingEvidence({ readiness, outline }: { readiness: Readiness; outline: Outline }): ReactNode {
  if (outline.missing.length === 0) return null;
  const requests = requestsFor(readiness.missingEvidence);
  return (
    <Part name="missing" aside={<span className="caption">The verdict cannot be ready without it</span>}>
      <ul className="space-y-2 border-t pt-2 text-[13px]">
        {requests.map(({ action, items, how }) => (
          <li key={action} className="space-y-1">
            <p className="font-medium">{action}:</p>
            <ul className="list-disc gap-x-8 pl-4 text-xs leading-5 marker:text-muted md:columns-2 xl:columns-3">
              {items.map((item) => (
                <li key={item} className="break-inside-avoid">
                  {item}
                </li>
              ))}
            </ul>
            <p className="text-muted">{how}</p>
          </li>
        ))}
        {/* The outline's first entries repeat the requests above, so only the rest are listed here. */}
        {outline.missing.slice(requests.length).map((reason) => (
          <li key={reason}>{reason}</li>
        ))}
      </ul>
    </Part>
  );
}
