import Link from "next/link";
import type { ReactNode } from "react";
import { hrefOf } from "@/components/data/url-state";
import { Scroller } from "@/components/ui/panel";
import { StackedBar, Swatch } from "@/components/ui/stacked-bar";
import type { Tone } from "@/components/ui/tone";
import { formatNumber } from "@/lib/core/common/text";
import { paceSentence, roughDuration } from "@/lib/core/report/roll-pace";
import { countColumns } from "@/lib/core/report/verification";
import { PHASE_TITLES } from "@/lib/core/rollout/keys";
import type { PoolProgress as Pool } from "@/lib/core/rollout/progress";
import type { RollPace } from "@/lib/core/rollout/roll-pace";
import type { RolloutScreen } from "@/lib/server/screens/rollout-screen";

const TONES: Record<keyof typeof PHASE_TITLES, Tone> = {
  done: "good",
  draining: "warning",
  notReady: "bad",
  waiting: "neutral",
  tooNew: "info",
  missing: "confirm",
};

export function PoolProgress({
  screen: { progress, links, paces },
  cluster,
}: {
  screen: RolloutScreen;
  cluster: string;
}): ReactNode {
  const { pools } = progress;
  if (pools.length === 0) return null;
  const columns = countColumns(pools);
  return (
    <Scroller label="Pools" className="card max-h-[28rem]">
      <table className="w-full text-left text-[13px] max-md:block">
        <thead className="sticky top-0 bg-surface max-md:sr-only">
          <tr className="caption *:px-3.5 *:py-2.5 *:font-medium">
            {["Pool", "Going to", "Progress"].map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
            {columns.map((column) => (
              <th key={column} className="md:w-24 md:text-right">
                <Swatch tone={TONES[column]}>{PHASE_TITLES[column]}</Swatch>
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="max-md:block">
          {pools.map((pool, index) => (
            <tr
              key={pool.pool}
              className="flex-wrap items-center gap-x-4 gap-y-1.5 border-t max-md:flex max-md:px-3.5 max-md:py-2.5 max-md:first:border-0 md:*:px-3.5 md:*:py-1.5"
            >
              <th scope="row" className="flex-1 font-medium wrap-anywhere">
                <Link
                  prefetch={false}
                  href={hrefOf("/", { cluster, poolOrRole: pool.pool })}
                  className="hover:underline"
                >
                  {pool.pool}
                </Link>
                <ExpectedTime pace={paces.find((pace) => pace.pool === pool.pool)} pool={pool} />
              </th>
              <td className="max-w-1/2 font-mono text-xs wrap-anywhere max-md:text-right">{pool.goal}</td>
              <td className="basis-full md:w-1/3">
                <StackedBar
                  shares={columns.map((column) => ({
                    label: PHASE_TITLES[column],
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
                    className={`tabular-nums md:text-right ${pool[column] === 0 ? "text-muted max-md:sr-only" : "items-center gap-1.5 font-medium max-md:flex"}`}
                  >
                    <span
                      aria-hidden
                      data-tone={TONES[column]}
                      data-title={PHASE_TITLES[column]}
                      className="flex items-center gap-1.5 text-xs font-normal text-muted before:size-2 before:rounded-xs before:bg-tone-fill after:content-[attr(data-title)] md:hidden"
                    />
                    {link ? (
                      <Link
                        prefetch={false}
                        href={hrefOf("/", { cluster, ...link })}
                        title={`${PHASE_TITLES[column]} in ${pool.pool}`}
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

/** The expected time for the nodes that are left or, if none is left, for the pool's next roll. */
function ExpectedTime({ pace, pool: { done, total } }: { pace: RollPace | undefined; pool: Pool }): ReactNode {
  if (!pace) return null;
  const nodes = total - done || total;
  return (
    <div title={paceSentence(pace, nodes)} className="text-xs font-normal text-muted">
      About {roughDuration(pace.secondsPerNode * nodes)} {done < total ? "to go" : "for a roll"}, as on{" "}
      {pace.seenAt.slice(0, 10)}
    </div>
  );
}
