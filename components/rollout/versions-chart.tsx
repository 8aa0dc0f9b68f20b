import type { ReactNode } from "react";
import { Area, AreaChart, CartesianGrid, ReferenceArea, Tooltip, XAxis, YAxis } from "recharts";
import { formatClock } from "@/components/ui/format";
import { Panel } from "@/components/ui/panel";
import { SeriesKey, seriesOf, TICK, TOOLTIP } from "@/components/ui/version-series";
import { DAY_MS } from "@/lib/core/common/durations";
import { formatNumber } from "@/lib/core/common/text";
import type { RolloutScreen } from "@/lib/server/screens/rollout-screen";

const LEAST_LEAD_MS = 60_000;

export function VersionsChart({ rollout: { versions, samples, gaps, now } }: { rollout: RolloutScreen }): ReactNode {
  const [first] = samples;
  const last = samples.at(-1);
  if (!first || !last) return null;
  const series = versions
    .map((version, index) => ({ index, ...seriesOf(version, versions.length - 1 - index) }))
    .reverse();
  // Weeks without a change would squeeze the rollout into a sliver, so the chart starts a little before it.
  const moved = samples.find(({ counts }) => counts.some((count, index) => count !== first.counts[index]));
  const start = Math.max(first.at, moved ? moved.at - Math.max(LEAST_LEAD_MS, (now - moved.at) / 5) : 0);
  const shownGaps = gaps.filter(({ until }) => until > start);
  const formatTime =
    now - start > DAY_MS
      ? (at: number): string => new Date(at).toLocaleString(undefined, { dateStyle: "short", timeStyle: "short" })
      : formatClock;

  return (
    <Panel title="Versions over time" className="lg:col-span-3">
      <AreaChart
        responsive
        data={[{ ...first, at: start }, ...samples.filter(({ at }) => at > start), { ...last, at: now }]}
        title="Nodes by version over time"
        margin={{ top: 6, right: 8, bottom: 0, left: 0 }}
        className="h-64 w-full"
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis
          dataKey="at"
          type="number"
          scale="time"
          domain={["dataMin", "dataMax"]}
          tickFormatter={formatTime}
          minTickGap={60}
          tick={TICK}
          stroke="var(--edge)"
        />
        <YAxis
          width={42}
          allowDecimals={false}
          tickFormatter={formatNumber}
          tick={TICK}
          tickLine={false}
          axisLine={false}
        />
        <Tooltip {...TOOLTIP} labelFormatter={(at) => formatTime(Number(at))} />
        {series.map(({ index, name, colour }) => (
          <Area
            key={name}
            name={name}
            dataKey={`counts[${index}]`}
            stackId="nodes"
            type="stepAfter"
            stroke="none"
            fill={colour}
            fillOpacity={0.85}
            isAnimationActive={false}
          />
        ))}
        {shownGaps.map(({ since, until }) => (
          <ReferenceArea
            key={since}
            x1={Math.max(since, start)}
            x2={Math.min(until, now)}
            fill="var(--surface)"
            fillOpacity={1}
            zIndex={150}
          />
        ))}
      </AreaChart>
      <ul className="flex flex-wrap gap-x-4 gap-y-1 text-xs">
        {series.map((each) => (
          <SeriesKey key={each.name} series={each}>
            {formatNumber(last.counts[each.index] ?? 0)}
          </SeriesKey>
        ))}
      </ul>
      {shownGaps.length > 0 && (
        <p className="text-xs text-muted">Where the chart is blank, the cluster was not watched.</p>
      )}
    </Panel>
  );
}
