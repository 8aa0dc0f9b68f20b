import type { NodeRecord } from "@/lib/api/inventory-schema";
import type { ClusterView } from "@/lib/assess/assessment";
import { Problem } from "@/lib/common/problem";
import type { Severity } from "@/lib/model/finding";
import { toNodeRecord } from "@/lib/query/inventory";

export interface NodeDetail {
  node: NodeRecord;
  findings: { rule: string; severity: Severity; message: string; fix: string; source: string; waived: string | null }[];
}

export function nodeDetail({ assessment }: ClusterView, name: string): NodeDetail {
  const row = assessment?.rows.find(({ node }) => node.name === name);
  if (!row)
    throw new Problem("unknown-node", `${name} is not in the cluster.`, "It may have been replaced or deleted.", 404);
  return {
    node: toNodeRecord(row),
    findings: row.flags.map(({ rule, severity, message, fix, source, waiver }) => ({
      rule,
      severity,
      message,
      fix,
      source,
      waived: waiver?.reason ?? null,
    })),
  };
}
