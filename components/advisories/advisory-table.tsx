import type { ReactNode } from "react";
import { ADVISORIES_PATH } from "@/components/history/history-views";
import { PageLink } from "@/components/ui/links";
import { Scroller } from "@/components/ui/panel";
import { Table } from "@/components/ui/table";
import { formatNumber } from "@/lib/core/common/text";
import type { AdvisoryRecord } from "@/lib/core/history/exposure/schema";
import { ADVISORY_CELLS } from "@/lib/core/history/exposure/wording";
import { NodesLink, WIDE_TABLE, withTone } from "./cells";

const COLUMNS: Record<string, (advisory: AdvisoryRecord) => ReactNode> = {
  ...ADVISORY_CELLS,
  Advisory: ({ id }) => (
    <PageLink to={ADVISORIES_PATH} query={{ id }} className="link font-mono">
      {id}
    </PageLink>
  ),
  Exposed: (each) => <NodesLink advisory={each} text={ADVISORY_CELLS.Exposed(each)} />,
  "Not compared": (each) => <NodesLink advisory={each} text={formatNumber(each.notCompared)} uncompared />,
  Deadline: (each) => withTone(ADVISORY_CELLS.Deadline(each), each.overdue ? "bad" : undefined),
  About: ({ summary }) => <p className="min-w-64 whitespace-normal text-muted print:min-w-0">{summary}</p>,
};

export function AdvisoryTable({ advisories }: { advisories: readonly AdvisoryRecord[] }): ReactNode {
  if (advisories.length === 0) return null;
  return (
    <Scroller label="Advisories" className="card p-3.5">
      <Table columns={COLUMNS} rows={advisories} className={WIDE_TABLE} />
    </Scroller>
  );
}
