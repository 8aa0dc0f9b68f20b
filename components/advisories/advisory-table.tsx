import Link from "next/link";
import type { ReactNode } from "react";
import { useFleet } from "@/components/data/fleet";
import { hrefOf } from "@/components/data/url-state";
import { ADVISORIES_PATH } from "@/components/history/history-views";
import { Badge } from "@/components/ui/badge";
import { Panel } from "@/components/ui/panel";
import type { AdvisoryRecord } from "@/lib/core/history/exposure/schema";
import { ADVISORY_CELLS as CELLS } from "@/lib/core/history/exposure/wording";
import { NodesLink } from "./nodes-link";
import { Table } from "./table";

export function AdvisoryTable({ advisories }: { advisories: readonly AdvisoryRecord[] }): ReactNode {
  const { named } = useFleet();
  if (advisories.length === 0) return null;
  return (
    <Panel title="Advisories">
      <Table
        label="Advisories"
        rows={advisories}
        keyOf={({ id }) => id}
        columns={{
          ...CELLS,
          Advisory: ({ id }) => (
            <Link prefetch={false} href={hrefOf(ADVISORIES_PATH, { cluster: named, id })} className="link font-mono">
              {id}
            </Link>
          ),
          Exposed: (each) =>
            each.openNodes > 0 ? <NodesLink advisory={each.id}>{CELLS.Exposed(each)}</NodesLink> : CELLS.Exposed(each),
          "Not compared": (each) =>
            each.notCompared > 0 && (
              <NodesLink advisory={each.id} uncompared>
                {CELLS["Not compared"](each)}
              </NodesLink>
            ),
          Deadline: (each) =>
            each.overdue ? (
              <Badge tone="bad" quiet>
                {CELLS.Deadline(each)}
              </Badge>
            ) : (
              each.deadline
            ),
          About: ({ summary }) => <span className="block min-w-64 whitespace-normal text-muted">{summary}</span>,
        }}
      />
    </Panel>
  );
}
