// What the charts of nodes over time have in common.

import type { ReactNode } from "react";
import { CartesianGrid, Tooltip, XAxis, type XAxisProps, YAxis } from "recharts";
import { formatNumber } from "@/lib/core/common/text";

/** In order from the newest version to the oldest. They avoid the colours that severities use. */
export const COLOURS = [
  "#3f63e0",
  "#7fc4d6",
  "#8a93a6",
  "#c58bd0",
  "#2f8f9d",
  "#b9a48a",
  "#6d5fa8",
  "#a9b8e8",
  "#5b6472",
];
/** The fill for a time of which nothing is known. */
export const HATCHED = "url(#hatched)";

const TICK = { fill: "var(--muted)", fontSize: 11 };

interface AxesProps extends XAxisProps {
  /** The tooltip's heading for a value of the time axis. */
  timeOf(value: number): string;
}

export function Axes({ timeOf, ...timeAxis }: AxesProps): ReactNode {
  return (
    <>
      <defs>
        <pattern id="hatched" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
          <rect width="1.5" height="5" fill="var(--edge)" />
        </pattern>
      </defs>
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis {...timeAxis} minTickGap={40} tick={TICK} stroke="var(--edge)" />
      <YAxis
        width={42}
        allowDecimals={false}
        tickFormatter={formatNumber}
        tick={TICK}
        tickLine={false}
        axisLine={false}
      />
      <Tooltip
        isAnimationActive={false}
        labelFormatter={(value) => timeOf(Number(value))}
        cursor={{ fill: "var(--raised)" }}
        contentStyle={{ background: "var(--surface)", borderColor: "var(--edge)", borderRadius: 6, fontSize: 12 }}
        itemStyle={{ color: "var(--ink)", padding: 0 }}
      />
    </>
  );
}

/** One entry of a chart's legend. */
export function SeriesKey({ fill, children }: { fill: string | undefined; children: ReactNode }): ReactNode {
  return (
    <span className="inline-flex items-center gap-1.5 text-xs wrap-anywhere">
      <svg aria-hidden className="size-2.5 shrink-0 rounded-xs">
        <rect width={10} height={10} fill={fill} stroke={fill === HATCHED ? "var(--edge)" : undefined} />
      </svg>
      {children}
    </span>
  );
}
