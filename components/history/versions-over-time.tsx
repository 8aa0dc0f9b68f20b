import type { ReactNode } from "react";
import { Bar, BarChart } from "recharts";
import { changeUrl } from "@/components/data/url-state";
import { Segmented } from "@/components/ui/fields";
import { Panel, Scroller } from "@/components/ui/panel";
import { Lines } from "@/components/ui/text";
import { Axes, COLOURS, HATCHED, SeriesKey } from "@/components/ui/time-chart";
import { DAY_MS, MINUTE_MS } from "@/lib/core/common/durations";
import { formatDuration, formatNumber, plural } from "@/lib/core/common/text";
import type { Period } from "@/lib/core/history/coverage";
import type { VersionSeries } from "@/lib/core/history/series";
import { formatInstant, isoOf } from "@/lib/core/history/time";
import type { RolledKey } from "@/lib/core/rollout/keys";

const TITLES: Record<RolledKey, string> = { kubelet: "Kubelet", kernel: "Kernel", os: "OS", runtime: "Runtime" };

/** Chooses which version is charted, in the URL's parameter `name`. */
export function VersionPicker({ label, name, value }: { label: string; name: string; value: RolledKey }): ReactNode {
  const choose = (key: RolledKey): void => changeUrl({ [name]: key === "kubelet" ? null : key });
  return <Segmented label={label} options={TITLES} value={value} onChange={choose} />;
}

interface Props {
  history: VersionSeries;
  aside?: ReactNode;
  /** Called when a bar is clicked, with the period between the previous recorded time and that bar's time. */
  onBar?(period: Period): void;
}

export function VersionsOverTime({ history: { period, versions, bars, unrecorded }, aside, onBar }: Props): ReactNode {
  // The version is null for all those that are too old to get a colour each.
  const names = versions.map((version) => (version === null ? "others" : version || "not reported"));
  const tallest = Math.max(1, ...bars.map(({ counts }) => counts.reduce((sum, count) => sum + count, 0)));
  const data = bars.map((bar, index) => ({ ...bar, index, unrecorded: bar.at === null ? tallest : 0 }));
  const length = period.until - period.since;
  const [start, end] =
    length > 6 * DAY_MS ? [5, 10] : length > DAY_MS ? [5, 16] : [11, length > 10 * MINUTE_MS ? 16 : 19];
  const tickOf = (index: number): string =>
    isoOf(bars[index]?.until ?? 0)
      .slice(start, end)
      .replace("T", " ");
  // Several bars can fall on one day, and only the first of them is labelled with it.
  const ticks = [...bars.keys()].filter((index) => index === 0 || tickOf(index) !== tickOf(index - 1));
  const labelOf = (index: number): string => {
    const { at = null, until = 0 } = bars[index] ?? {};
    return at === null ? `${formatInstant(until)}: not recorded` : formatInstant(at);
  };
  const choose = (index: number): void => {
    const until = bars[index]?.at;
    if (until) onBar?.({ since: bars.slice(0, index).findLast(({ at }) => at !== null)?.at ?? period.since, until });
  };

  return (
    <Panel title="Versions over time" aside={aside}>
      <BarChart
        responsive
        data={data}
        title="Nodes by version over time"
        barCategoryGap="6%"
        margin={{ top: 6, right: 14, bottom: 0, left: 0 }}
        className={onBar ? "h-44 w-full *:cursor-pointer" : "h-44 w-full lg:h-72"}
      >
        <Axes dataKey="index" ticks={ticks} tickFormatter={tickOf} timeOf={labelOf} />
        {names.map((name, index) => (
          <Bar
            key={name}
            name={name}
            dataKey={({ counts }: VersionSeries["bars"][number]) => counts[index] || null}
            stackId="nodes"
            fill={COLOURS[index]}
            onClick={({ payload }) => choose(payload.index)}
            isAnimationActive={false}
          />
        ))}
        <Bar dataKey="unrecorded" stackId="nodes" fill={HATCHED} tooltipType="none" isAnimationActive={false} />
      </BarChart>
      <p className="flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted">
        {names.map((name, index) => (
          <SeriesKey key={name} fill={COLOURS[index]}>
            <span className="font-mono text-ink">{name}</span> {formatNumber(bars[0]?.counts[index] ?? 0)} →{" "}
            {formatNumber(bars.at(-1)?.counts[index] ?? 0)}
          </SeriesKey>
        ))}
        {onBar && <span className="ml-auto print:hidden">Click a bar to see what changed in it.</span>}
      </p>
      {unrecorded.length > 0 && <Unrecorded periods={unrecorded} />}
    </Panel>
  );
}

/** Lists the periods that were not recorded, since one that is shorter than a bar does not show in the chart. */
function Unrecorded({ periods }: { periods: readonly Period[] }): ReactNode {
  const lines = periods.map(
    ({ since, until }) => `${formatInstant(since)} to ${formatInstant(until)} (${formatDuration(until - since)})`,
  );
  return (
    <details className="text-xs text-muted">
      <summary>
        <SeriesKey fill={HATCHED}>Not recorded: {plural(periods.length, "period")}</SeriesKey>
      </summary>
      <Scroller label="Periods that were not recorded" className="mt-1 max-h-40 tabular-nums">
        <Lines texts={lines.toReversed()} />
      </Scroller>
    </details>
  );
}
