import { ADVISORY_CAVEAT } from "@/lib/core/addons/exposure";
import { type AdvisoryDetail, advisoryDetailsOf } from "@/lib/core/addons/node-advisories";
import type { Assessment } from "@/lib/core/assess/assessment";
import { Problem } from "@/lib/core/common/problem";
import { plural } from "@/lib/core/common/text";
import { toNodeRecord } from "@/lib/core/inventory/inventory";
import type { NodeRecord } from "@/lib/core/inventory/schema";
import type { Finding } from "@/lib/core/model/finding";

export interface NodeDetail {
  node: NodeRecord;
  /** How many patches the kubelet is behind, in words. Null if it is not behind. */
  patchLag: string | null;
  advisories: AdvisoryDetail[];
  advisoryCaveat: string;
  /** `waived` is the reason that its waiver gives. */
  findings: (Pick<Finding, "rule" | "title" | "severity" | "message" | "fix" | "source"> & { waived: string | null })[];
}

export function nodeDetail({ rows }: Assessment, name: string): NodeDetail {
  const row = rows.find(({ node }) => node.name === name);
  if (!row)
    throw new Problem("unknown-node", `${name} is not in the cluster.`, "It may have been replaced or deleted.", 404);
  const lag = row.patchLag;
  return {
    patchLag: lag?.behind ? `${plural(lag.behind, "patch", "patches")} behind ${lag.newest}, as of ${lag.asOf}` : null,
    node: toNodeRecord(row),
    advisories: advisoryDetailsOf({ ...row, today: row.criteria.today }, row.criteria.advisories),
    advisoryCaveat: ADVISORY_CAVEAT,
    findings: row.findings.map(({ rule, title, severity, message, fix, source, waiver }) => ({
      rule,
      title,
      severity,
      message,
      fix,
      source,
      waived: waiver?.reason ?? null,
    })),
  };
}
