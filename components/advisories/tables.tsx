// The tables of advisories and of exposures. They have the reports' columns, with links and colours added.
import type { ReactNode } from "react";
import { useFleet } from "@/components/data/fleet";
import { ADVISORIES_PATH } from "@/components/history/history-views";
import { Badge } from "@/components/ui/badge";
import { ExternalLink, PageLink } from "@/components/ui/links";
import { Panel } from "@/components/ui/panel";
import { type Columns, WideTable } from "@/components/ui/table";
import type { Tone } from "@/components/ui/tone";
import { formatNumber, plural } from "@/lib/core/common/text";
import type { AdvisoryRecord, Exposure } from "@/lib/core/history/exposure/schema";
import { ADVISORY_CELLS, EXPOSURE_CELLS } from "@/lib/core/history/exposure/wording";
import type { ExposureScreen } from "@/lib/server/screens/advisories-screen";

const ADVISORY_COLUMNS: Columns<AdvisoryRecord> = {
  ...ADVISORY_CELLS,
  Advisory: ({ id }) => (
    <PageLink to={ADVISORIES_PATH} query={{ id }} className="link font-mono whitespace-nowrap">
      {id}
    </PageLink>
  ),
  Exposed: (each) => linkToNodes(each, "openNodes", ADVISORY_CELLS.Exposed(each)),
  "Not compared": (each) => linkToNodes(each, "notCompared", formatNumber(each.notCompared)),
  Deadline: (each) => withTone(ADVISORY_CELLS.Deadline(each), each.overdue ? "bad" : undefined),
  About: ({ summary }) => <p className="min-w-64 whitespace-normal text-muted print:min-w-0">{summary}</p>,
};

const STATUS_TONES: Partial<Record<Exposure["status"], Tone>> = {
  overdue: "bad",
  exposed: "warning",
  "not-compared": "confirm",
};

const EXPOSURE_COLUMNS: Columns<Exposure> = {
  ...EXPOSURE_CELLS,
  Status: (each) => withTone(EXPOSURE_CELLS.Status(each), STATUS_TONES[each.status]),
  Deadline: (each) => withTone(EXPOSURE_CELLS.Deadline(each), deadlineTone(each)),
  Ran: ({ ran }) => <p className="min-w-40 font-mono text-xs whitespace-normal print:min-w-0">{ran}</p>,
};

export function AdvisoryTable({ advisories }: { advisories: readonly AdvisoryRecord[] }): ReactNode {
  const columns = { ...ADVISORY_COLUMNS };
  if (!advisories.some(({ notCompared }) => notCompared > 0)) delete columns["Not compared"];
  if (!advisories.some(({ deadline }) => deadline)) delete columns.Deadline;
  return (
    <div className="card p-3.5 empty:hidden">
      <WideTable label="Advisories" columns={columns} rows={advisories} />
    </div>
  );
}

export function ExposureTable({
  screen: { advisory, exposures, more, clusters },
}: {
  screen: ExposureScreen;
}): ReactNode {
  const { summary, url, openNodes, notCompared } = advisory;
  const { labelOf } = useFleet();
  const columns: Columns<Exposure> =
    clusters.length > 1
      ? { Node: EXPOSURE_CELLS.Node, Cluster: ({ cluster }) => labelOf(cluster), ...EXPOSURE_COLUMNS }
      : EXPOSURE_COLUMNS;
  const doubt = `${plural(notCompared, "node")} could not be compared, and may be exposed`;
  return (
    <Panel title="Exposures" aside="Those that are open or were late come first">
      <p className="flex flex-wrap gap-x-4 gap-y-1 wrap-anywhere">
        {summary}.{url && <ExternalLink href={url}>Read the advisory</ExternalLink>}
        {openNodes > 0 && linkToNodes(advisory, "openNodes", `${plural(openNodes, "node")} to fix`)}
        {notCompared > 0 && linkToNodes(advisory, "notCompared", doubt)}
      </p>
      {exposures.length === 0 && <p className="text-muted">No exposure of a node was found.</p>}
      <WideTable label="Exposures, as a table" columns={columns} rows={exposures} className="max-h-[80dvh]" />
      {more > 0 && <p className="text-muted">The exports have {plural(more, "more exposure")}.</p>}
    </Panel>
  );
}

/** Leads to the inventory of the nodes that an advisory affects, or of those that cannot be compared with it. */
function linkToNodes(advisory: AdvisoryRecord, count: "openNodes" | "notCompared", text: string): ReactNode {
  if (advisory[count] === 0) return text;
  const query = { where: `advisory=${advisory.id}`, uncompared: count === "notCompared" ? "1" : null };
  return (
    <PageLink to="/" query={query} title="Show them in the inventory" className="count-link">
      {text}
    </PageLink>
  );
}

function deadlineTone({ met, deadline, status }: Exposure): Tone | undefined {
  if (met !== null) return met ? "good" : "bad";
  return deadline && status !== "exposed" ? "confirm" : undefined;
}

function withTone(text: string, tone: Tone | undefined): ReactNode {
  if (!tone) return text;
  return (
    <Badge tone={tone} quiet>
      {text}
    </Badge>
  );
}
