import type { ReactNode } from "react";
import { Area, AreaChart, ReferenceDot, ReferenceLine } from "recharts";
import { Panel } from "@/components/ui/panel";
import { Axes, COLOURS, HATCHED, SeriesKey } from "@/components/ui/time-chart";
import { DAY_MS } from "@/lib/core/common/durations";
import { dayOf, formatInstant, isoOf } from "@/lib/core/history/time";
import type { ExposureScreen } from "@/lib/server/screens/advisories-screen";

const [EXPOSED] = COLOURS;
const STACKED = { type: "stepAfter", stackId: "nodes", stroke: "none", isAnimationActive: false } as const;
const MOST_TICKS = 8;

/** Exposed nodes over time, against the deadline. */
export function ExposureChart({ screen: { series, due, advisory } }: { screen: ExposureScreen }): ReactNode {
  const [since, last] = [series[0]?.at, series.at(-1)?.at];
  if (since === undefined || last === undefined) return null;
  // A deadline that is still ahead is drawn too, with some room after it.
  const until = due !== null && due > last ? due + (due - since) / 20 : last;
  const step = Math.ceil((until - since) / MOST_TICKS / DAY_MS) * DAY_MS;
  const days = Array.from({ length: MOST_TICKS + 1 }, (_, index) => Math.ceil(since / DAY_MS) * DAY_MS + index * step);
  const isShort = until - since < 2 * DAY_MS;
  const isDeadlineLate = due !== null && due - since > (until - since) / 2;
  return (
    <Panel title="Exposed nodes over time">
      <AreaChart
        responsive
        data={series}
        title="Exposed nodes over time"
        margin={{ top: 20, right: 14, bottom: 0, left: 0 }}
        className="h-48 w-full"
      >
        <Axes
          dataKey="at"
          type="number"
          domain={[since, until]}
          ticks={isShort ? undefined : days.filter((day) => day <= until)}
          tickFormatter={(at: number) => (isShort ? isoOf(at).slice(11, 16) : dayOf(at))}
          timeOf={formatInstant}
        />
        <Area {...STACKED} dataKey="exposed" name="Exposed" fill={EXPOSED} fillOpacity={0.8} />
        <Area {...STACKED} dataKey="unsure" name="Perhaps exposed" fill={HATCHED} fillOpacity={1} />
        {/* The chart's last step has no width, so this dot is all that shows a change made today. */}
        <ReferenceDot x={last} y={series.at(-1)?.exposed} r={4} fill={EXPOSED} stroke="var(--ink)" />
        {due !== null && (
          <ReferenceLine
            x={due}
            stroke="var(--ink)"
            strokeDasharray="4 3"
            label={({ viewBox }: { viewBox: { x: number } }) => (
              <text x={viewBox.x} y={13} textAnchor={isDeadlineLate ? "end" : "start"} fill="var(--ink)" fontSize={11}>
                Deadline: end of {advisory.deadline}
              </text>
            )}
          />
        )}
      </AreaChart>
      <p className="flex flex-wrap gap-x-4 gap-y-1">
        <SeriesKey fill={EXPOSED}>Exposed</SeriesKey>
        {series.some(({ unsure }) => unsure > 0) && (
          <SeriesKey fill={HATCHED}>
            Perhaps exposed: history has no record, or the node could not be compared
          </SeriesKey>
        )}
      </p>
    </Panel>
  );
}
