import type { ReactNode } from "react";
import { useFleet } from "@/components/data/fleet";
import { changeUrl, useUrl } from "@/components/data/url-state";
import { SortHeading } from "@/components/ui/table";
import type { FleetRow } from "@/lib/core/assess/fleet-schema";
import { groupsOf } from "@/lib/core/report/fleet-view";
import { groupTotals } from "@/lib/core/report/fleet-wording";
import { type SortKey, viewOf } from "./arrange";
import { ClusterRow, HEADINGS } from "./cluster-row";
import { TodayLabel } from "./support-bar";

const WIDTHS: Record<SortKey, string> = {
  name: "w-[19%] print:w-[21%]",
  minor: "w-[22%] print:w-[17.5%]",
  support: "w-[15%] print:w-[17%]",
  hops: "w-[10%] print:w-[9.5%]",
  verdict: "",
  cost: "w-32 print:w-[12%]",
};

interface TableProps {
  rows: readonly FleetRow[];
  today: string;
  /** The page may have missed changes, so no cluster may be shown as ready. */
  outdated: boolean;
}

export function FleetTable({ rows, today, outdated }: TableProps): ReactNode {
  const statuses = new Map(useFleet().status?.clusters.map((status) => [status.name, status]));
  const groups = groupsOf(rows, viewOf(useUrl()));
  if (rows.length === 0) return <p className="card p-3.5 text-muted">Remove a filter to see more clusters.</p>;
  return (
    <section aria-label="Clusters" className="card isolate overflow-clip">
      {/* On a narrow screen each row is a small card, in which the cells repeat their headings. */}
      <table className="w-full table-fixed text-left text-[13px] narrow:block print:**:text-[9px] print:**:leading-3">
        <thead className="sticky top-0 z-10 bg-surface shadow-[0_1px_var(--line)] narrow:hidden print:static">
          <tr>
            {(Object.keys(HEADINGS) as SortKey[]).map((key) => (
              <SortHeading
                key={key}
                by={key}
                label={HEADINGS[key]}
                onSort={changeUrl}
                className={`px-3 pb-1 align-top print:px-1.5 ${WIDTHS[key]}`}
              >
                {key === "support" && <TodayLabel />}
              </SortHeading>
            ))}
          </tr>
        </thead>
        {groups.map(({ title, rows: members }) => (
          <tbody key={title} className="narrow:block">
            {title !== null && (
              <tr className="border-t bg-raised narrow:block">
                <th colSpan={Object.keys(HEADINGS).length} className="px-3 py-1.5 font-semibold wrap-anywhere">
                  {title} <span className="font-normal text-muted">{groupTotals(members)}</span>
                </th>
              </tr>
            )}
            {members.map((row) => (
              <ClusterRow
                key={row.cluster}
                row={row}
                status={statuses.get(row.cluster)}
                today={today}
                outdated={outdated}
              />
            ))}
          </tbody>
        ))}
      </table>
    </section>
  );
}
