import type { ReactNode } from "react";
import { Panel } from "@/components/ui/panel";
import { SUPPORT_TONES } from "@/components/ui/tone";
import { WholeDate } from "@/components/ui/whole-date";
import type { Readiness, SupportEntry } from "@/lib/core/assess/schema";
import { YEAR_MS } from "@/lib/core/common/durations";
import { formatDuration, plural } from "@/lib/core/common/text";

const YEARS_BACK = 2;
const YEARS_AHEAD = 3;

export function SupportTimeline({
  readiness: { support, asOf, supportDatesAsOf },
}: {
  readiness: Readiness;
}): ReactNode {
  if (support.length === 0) return null;
  const today = Date.parse(asOf);
  const start = today - YEARS_BACK * YEAR_MS;
  const percentOf = (day: string): number =>
    Math.min(100, Math.max(0, (100 * (Date.parse(day) - start)) / ((YEARS_BACK + YEARS_AHEAD) * YEAR_MS)));
  const span = (from: string | null, to: string): { left: string; right: string } => ({
    left: `${from ? percentOf(from) : 0}%`,
    right: `${100 - percentOf(to)}%`,
  });
  const atToday = { left: `${percentOf(asOf)}%` };

  return (
    <Panel title="Support" className="break-inside-avoid text-xs">
      <div aria-hidden className="relative flex justify-between text-muted">
        <span>{YEARS_BACK} years ago</span>
        <span style={atToday} className="absolute -translate-x-1/2 font-medium text-ink">
          today
        </span>
        <span>in {YEARS_AHEAD} years</span>
      </div>
      <ul className="space-y-2.5">
        {support.map((entry) => (
          <li key={entry.component + entry.title} data-tone={SUPPORT_TONES[entry.state]} className="space-y-1">
            <p className="flex justify-between gap-3">
              <span className="min-w-0 wrap-anywhere">
                <span className="mr-1 font-medium">{entry.title}</span>{" "}
                {entry.nodes > 0 && <span className="text-muted">{plural(entry.nodes, "node")}</span>}
              </span>
              <span className="shrink-0 text-tone">{endWords(entry)}</span>
            </p>
            <div className="relative h-2 rounded-sm bg-raised">
              {entry.end && (
                <span style={span(entry.released, entry.end)} className="absolute inset-y-0 rounded-sm bg-tone-fill" />
              )}
              {entry.end && entry.extendedEnd && (
                <span
                  title={`Extended support until ${entry.extendedEnd}`}
                  style={span(entry.end, entry.extendedEnd)}
                  className="absolute inset-y-0 rounded-r-sm bg-tone-fill/35"
                />
              )}
              <span style={atToday} className="absolute -inset-y-0.5 w-0.5 -translate-x-1/2 bg-ink" />
            </div>
          </li>
        ))}
      </ul>
      <p className="text-muted">
        The paler part is extended support. The dates are from <WholeDate day={supportDatesAsOf} />,{" "}
        {formatDuration(today - Date.parse(supportDatesAsOf))} old, and come chiefly from endoflife.date.
      </p>
    </Panel>
  );
}

function endWords({ state, end }: SupportEntry): string {
  if (end === null) return state === "ended" ? "ended long ago" : "no date known";
  return `${state === "ended" ? "ended" : "ends"} ${end}`;
}
