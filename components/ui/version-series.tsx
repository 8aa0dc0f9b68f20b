// What the charts of versions over time have in common.
import type { ReactNode } from "react";
import { formatNumber } from "@/lib/core/common/text";

/** In order from the newest version to the oldest. They avoid the colours that severities use. */
const COLOURS = ["#3f63e0", "#7fc4d6", "#8a93a6", "#c58bd0", "#2f8f9d", "#b9a48a", "#6d5fa8", "#a9b8e8", "#5b6472"];

export const TICK = { fill: "var(--muted)", fontSize: 11 };
export const COUNT_AXIS = {
  width: 42,
  allowDecimals: false,
  tickFormatter: formatNumber,
  tick: TICK,
  tickLine: false,
  axisLine: false,
};
export const TOOLTIP = {
  isAnimationActive: false,
  contentStyle: { background: "var(--surface)", borderColor: "var(--edge)", borderRadius: 6, fontSize: 12 },
  itemStyle: { color: "var(--ink)", padding: 0 },
};

export interface Series {
  name: string;
  colour: string | undefined;
}

/** `version` is null for all those that are too old to get a colour each. */
export function seriesOf(version: string | null, placesFromNewest: number): Series {
  return { name: version === null ? "others" : version || "not reported", colour: COLOURS[placesFromNewest] };
}

export function SeriesKey({ series: { name, colour }, children }: { series: Series; children?: ReactNode }): ReactNode {
  return (
    <li className="flex items-center gap-1.5">
      <span className="size-2 shrink-0 rounded-xs" style={{ background: colour }} />
      <span className="font-mono wrap-anywhere">{name}</span> <span className="text-muted">{children}</span>
    </li>
  );
}
