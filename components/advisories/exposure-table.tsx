import type { ReactNode } from "react";
import { useFleet } from "@/components/data/fleet";
import { changeUrl } from "@/components/data/url-state";
import { Button } from "@/components/ui/button";
import { Segmented } from "@/components/ui/fields";
import { ExternalLink } from "@/components/ui/links";
import { Panel, Scroller } from "@/components/ui/panel";
import { Table } from "@/components/ui/table";
import type { Tone } from "@/components/ui/tone";
import { capitalised, formatNumber, plural } from "@/lib/core/common/text";
import type { Exposure } from "@/lib/core/history/exposure/schema";
import { EXPOSURE_CELLS } from "@/lib/core/history/exposure/wording";
import type { ExposureScreen } from "@/lib/server/screens/advisories-screen";
import { NodesLink, WIDE_TABLE, withTone } from "./cells";

const STATUS_TONES: Partial<Record<Exposure["status"], Tone>> = {
  overdue: "bad",
  exposed: "warning",
  "not-compared": "confirm",
};

const COLUMNS: Record<string, (exposure: Exposure) => ReactNode> = {
  ...EXPOSURE_CELLS,
  Status: (each) => withTone(EXPOSURE_CELLS.Status(each), STATUS_TONES[each.status]),
  Deadline: (each) => withTone(EXPOSURE_CELLS.Deadline(each), deadlineTone(each)),
  Ran: ({ ran }) => <p className="min-w-40 font-mono text-xs whitespace-normal print:min-w-0">{ran}</p>,
};

function deadlineTone({ met, deadline, status }: Exposure): Tone | undefined {
  if (met !== null) return met ? "good" : "bad";
  return deadline && status !== "exposed" ? "confirm" : undefined;
}

export function ExposureTable({ screen }: { screen: ExposureScreen }): ReactNode {
  const { advisory, exposures, counts, clusters, show, offset, pageSize } = screen;
  const { summary, url, openNodes, notCompared } = advisory;
  const { labelOf } = useFleet();
  const options = Object.fromEntries(
    Object.entries(counts).map(([name, count]) => [name, `${capitalised(name)} ${formatNumber(count)}`]),
  );
  const choose = (next: string): void => changeUrl({ show: next === "all" ? null : next, offset: null });
  const columns = clusters.length > 1 ? { Cluster: ({ cluster }: Exposure) => labelOf(cluster), ...COLUMNS } : COLUMNS;
  const total = counts[show];
  const pageButton = (title: string, to: number): ReactNode => (
    <Button disabled={to <= -pageSize || to >= total} onClick={() => changeUrl({ offset: to > 0 ? String(to) : null })}>
      {title}
    </Button>
  );
  return (
    <Panel title="Exposures" aside={<Segmented label="Show" options={options} value={show} onChange={choose} />}>
      <p className="flex flex-wrap gap-x-4 gap-y-1 wrap-anywhere">
        {summary}.{url && <ExternalLink href={url}>Read the advisory</ExternalLink>}
        {openNodes > 0 && <NodesLink advisory={advisory} text={`${plural(openNodes, "node")} to fix`} />}
        {notCompared > 0 && (
          <NodesLink
            advisory={advisory}
            text={`${plural(notCompared, "node")} could not be compared, and may be exposed`}
            uncompared
          />
        )}
      </p>
      {exposures.length === 0 ? (
        <p className="text-muted">{counts.all > 0 ? "No exposure matches." : "No exposure of a node was found."}</p>
      ) : (
        <Scroller label="Exposures, as a table">
          <Table columns={columns} rows={exposures} className={WIDE_TABLE} />
        </Scroller>
      )}
      {total > pageSize && (
        <div className="flex items-center justify-end gap-2 text-muted">
          {formatNumber(offset + 1)} to {formatNumber(offset + exposures.length)} of {formatNumber(total)}
          {pageButton("Previous", offset - pageSize)}
          {pageButton("Next", offset + pageSize)}
        </div>
      )}
    </Panel>
  );
}
