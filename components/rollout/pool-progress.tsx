import Link from "next/link";
import type { ReactNode } from "react";
import { hrefOf } from "@/components/data/url-state";
import { Scroller } from "@/components/ui/panel";
import { StackedBar, Swatch } from "@/components/ui/stacked-bar";
import type { Tone } from "@/components/ui/tone";
import { formatNumber } from "@/lib/core/common/text";
import { countColumns } from "@/lib/core/report/verification";
import { STAGE_TITLES } from "@/lib/core/rollout/keys";
import type { RolloutScreen } from "@/lib/server/screens/rollout-screen";

const TONES: Record<keyof typeof STAGE_TITLES, Tone> = {
  done: "good",
  draining: "warning",
  notReady: "bad",
  waiting: "neutral",
  tooNew: "info",
  missing: "confirm",
};

export function PoolProgress({
  screen: { progress, links },
  cluster,
}: {
  screen: RolloutScreen;
  cluster: string;
}): ReactNode {
  const { pools } = progress;
  if (pools.length === 0) return null;
  const columns = countColumns(pools);
  const grid = columns.length > 4 ? "grid-cols-3" : "grid-cols-4";
  return (
    <Scroller label="Pools" className="card max-h-[28rem]">
      <table className="w-full text-left text-[13px] max-md:block">
        <thead className="sticky top-0 bg-surface max-md:block">
          <tr
            className={`caption ${grid} gap-y-1 *:font-medium max-md:grid max-md:px-3.5 max-md:py-2.5 md:*:px-3.5 md:*:py-2.5`}
          >
            {["Pool", "Going to", "Progress"].map((heading) => (
              <th key={heading} className="max-md:sr-only">
                {heading}
              </th>
            ))}
            {columns.map((column) => (
              <th key={column} className="md:w-24 md:text-right">
                <Swatch tone={TONES[column]}>{STAGE_TITLES[column]}</Swatch>
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="max-md:block">
          {pools.map((pool, index) => (
            <tr
              key={pool.pool}
              className={`${grid} items-center gap-y-1.5 border-t max-md:grid max-md:px-3.5 max-md:py-2.5 md:*:px-3.5 md:*:py-2`}
            >
              <th scope="row" className="col-span-2 font-medium wrap-anywhere">
                <Link
                  prefetch={false}
                  href={hrefOf("/", { cluster, poolOrRole: pool.pool })}
                  className="hover:underline"
                >
                  {pool.pool}
                </Link>
              </th>
              <td className="col-start-3 -col-end-1 font-mono text-xs wrap-anywhere max-md:text-right">{pool.goal}</td>
              <td className="col-span-full md:w-1/3">
                <StackedBar
                  shares={columns.map((column) => ({
                    label: STAGE_TITLES[column],
                    tone: TONES[column],
                    count: pool[column],
                  }))}
                />
              </td>
              {columns.map((column) => {
                const link = column === "missing" ? undefined : links[index]?.[column];
                const count = formatNumber(pool[column]);
                return (
                  <td
                    key={column}
                    className={`tabular-nums md:text-right ${pool[column] === 0 ? "text-muted" : "font-medium"}`}
                  >
                    {link ? (
                      <Link
                        prefetch={false}
                        href={hrefOf("/", { cluster, ...link })}
                        title={`${STAGE_TITLES[column]} in ${pool.pool}`}
                        className="link inline-block min-w-6 py-0.5"
                      >
                        {count}
                      </Link>
                    ) : (
                      count
                    )}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
