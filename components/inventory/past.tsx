// The inventory at a past date: the control that chooses it, and the banner that says so.

import { CalendarClock } from "lucide-react";
import type { ReactNode } from "react";
import { useFleet } from "@/components/data/fleet";
import { RequestFailure } from "@/components/shell/cluster-state";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/fields";
import { Menu } from "@/components/ui/menu";
import { FoldedNotice, Notice } from "@/components/ui/notice";
import { Lines } from "@/components/ui/text";
import { dayAndTimeIn, timeText } from "@/components/ui/time-text";
import { unique } from "@/lib/core/common/collections";
import type { Problem } from "@/lib/core/common/problem";
import { compareText, listOf, plural } from "@/lib/core/common/text";
import { dayOf, formatInstant } from "@/lib/core/history/time";
import type { ClusterStatus } from "@/lib/server/screens/fleet-status";
import { useChangeView, useView, ViewLink } from "./view";

export function DateMenu(): ReactNode {
  const at = useView().get("at");
  const change = useChangeView();
  const now = useFleet().status?.now ?? 0;
  const { day, time } = dayAndTimeIn(at ?? "");
  return (
    <Menu label="A past date" icon={CalendarClock} face={at ? "Date: Past" : "Date: Now"}>
      <Form
        onSubmit={({ day = "", time = "" }) => change({ at: timeText(day, time), finding: null })}
        className="grid gap-2 p-1.5"
      >
        <label className="grid gap-1">
          The inventory on this day
          <input type="date" name="day" required max={dayOf(now)} defaultValue={day} className="control" />
        </label>
        <label className="grid gap-1">
          At this time in UTC, or else at its end
          <input type="time" name="time" defaultValue={time} className="control" />
        </label>
        <Button type="submit" look="primary" className="justify-center">
          Show
        </Button>
      </Form>
    </Menu>
  );
}

/** "2026-11-01 23:59 UTC". It is a range if the clusters were last recorded at different times. */
function whenOf(clusters: readonly ClusterStatus[]): string {
  const times = unique(clusters.flatMap(({ observedAt }) => (observedAt ? formatInstant(observedAt) : []))).sort(
    compareText,
  );
  return times.length > 1 ? `${times[0]} to ${times.at(-1)}` : (times[0] ?? "");
}

export function PastNotices({ error }: { error: Problem | null }): ReactNode {
  const clusters = useFleet().scope;
  const unheld = clusters.filter(({ error }) => error);
  const notes = clusters.flatMap(({ label, notices }) => notices.map((text) => `${label}: ${text}`));
  return (
    <>
      <Notice tone="info" title={`This is the past: ${whenOf(clusters)}.`}>
        It comes from history, and is judged by the support dates of that day.{" "}
        <ViewLink changes={{ at: null }} className="link">
          Back to now
        </ViewLink>
      </Notice>
      {unheld.length > 0 && (
        <Notice tone="warning" title={`${plural(unheld.length, "cluster is", "clusters are")} left out:`}>
          {listOf(unheld.map(({ label }) => label))}. {unheld[0]?.error?.message}
        </Notice>
      )}
      {notes.length === 1 && <Notice tone="neutral">{notes}</Notice>}
      {notes.length > 1 && (
        <FoldedNotice tone="neutral" title={`${plural(notes.length, "note")} on these clusters`}>
          <Lines texts={notes} />
        </FoldedNotice>
      )}
      <RequestFailure error={error} />
    </>
  );
}
