import Link from "next/link";
import type { ReactNode } from "react";
import { useFleet } from "@/components/data/fleet";
import { hrefOf } from "@/components/data/url-state";
import { ADVISORIES_PATH } from "@/components/history/history-views";
import { Badge } from "@/components/ui/badge";
import { Panel } from "@/components/ui/panel";
import type { AdvisoryRecord } from "@/lib/core/history/exposure/schema";
import { ADVISORY_CELLS } from "@/lib/core/history/exposure/wording";
import { NodesLink } from "./nodes-link";
import { Table } from "./table";

const COLUMNS = { ...ADVISORY_CELLS, About: ({ summary }: AdvisoryRecord) => summary };

export function AdvisoryTable({ advisories }: { advisories: readonly AdvisoryRecord[] }): ReactNode {
  const { named } = useFleet();
  if (advisories.length === 0) return null;
  const draw = (heading: string, text: string, { id, openNodes, notCompared, overdue }: AdvisoryRecord): ReactNode => {
    if (heading === "Advisory") {
      return (
        <Link prefetch={false} href={hrefOf(ADVISORIES_PATH, { cluster: named, id })} className="link font-mono">
          {text}
        </Link>
      );
    }
    if ((heading === "Exposed" && openNodes > 0) || (heading === "Not compared" && notCompared > 0)) {
      return (
        <NodesLink advisory={id} uncompared={heading === "Not compared"}>
          {text}
        </NodesLink>
      );
    }
    if (heading === "Deadline" && overdue) {
      return (
        <Badge tone="bad" quiet>
          {text}
        </Badge>
      );
    }
    return heading === "About" ? <span className="block min-w-64 whitespace-normal text-muted">{text}</span> : text;
  };
  return (
    <Panel title="Advisories">
      <Table label="Advisories" rows={advisories} keyOf={({ id }) => id} columns={COLUMNS} draw={draw} />
    </Panel>
  );
}
