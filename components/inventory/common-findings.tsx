import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { SEVERITY_TONES } from "@/components/ui/tone";
import { formatNumber } from "@/lib/core/common/text";
import type { FindingKind } from "@/lib/core/inventory/common-findings";

/** The findings that every row of the table has, which the rows then leave out. */
export function CommonFindings({ findings, count }: { findings: readonly FindingKind[]; count: number }): ReactNode {
  if (findings.length === 0) return null;
  return (
    <p className="-my-1 flex flex-wrap items-center gap-x-2 gap-y-1 text-xs">
      <span className="text-muted">On {count === 2 ? "both" : `all ${formatNumber(count)}`} nodes below:</span>
      {findings.map(({ rule, severity, title }) => (
        <Badge key={`${rule} ${severity} ${title}`} tone={SEVERITY_TONES[severity]} title={`${severity}: ${rule}`}>
          {title}
        </Badge>
      ))}
    </p>
  );
}
