import type { ReactNode } from "react";
import { Table } from "@/components/ui/table";
import { fieldInWords } from "@/lib/core/history/node-fields";
import { formatInstant } from "@/lib/core/history/time";
import type { Timeline, TimelineEntry } from "@/lib/core/history/timeline";
import { Marked } from "./marked";

const EVENTS: Record<TimelineEntry["event"], string> = {
  "first-seen": "There when history begins, with",
  joined: "Joined with",
  changed: "",
  left: "Left the cluster",
};

const COLUMNS = { When: ({ at }: TimelineEntry) => formatInstant(at), What: whatHappened };

export function NodeTimeline({ entries, hasMore }: Timeline): ReactNode {
  return (
    <details open className="space-y-1.5">
      <summary className="leading-6 font-semibold">Timeline</summary>
      {entries.length > 0 && <Table aria-label="Timeline" columns={COLUMNS} rows={entries} />}
      {entries.length === 0 && <p className="text-muted">Nothing has been recorded of it.</p>}
      {hasMore && <p className="text-muted">Only the latest changes are shown.</p>}
    </details>
  );
}

function whatHappened({ unseenSince, event, fields }: TimelineEntry): ReactNode {
  return (
    <>
      {fields.length === 0 && EVENTS[event]}
      {fields.map(({ field, from, to }) => (
        <p key={field}>
          {EVENTS[event]} {fieldInWords(field)} {from && <Marked value={from} other={to} />}
          {from && " → "}
          <Marked value={to} other={from} />
        </p>
      ))}
      {unseenSince !== null && (
        <p className="text-muted">It may have been earlier: nothing was recorded since {formatInstant(unseenSince)}.</p>
      )}
    </>
  );
}
