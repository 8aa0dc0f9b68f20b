import type { ReactNode } from "react";
import { Swatch } from "@/components/ui/badge";
import { PageLink } from "@/components/ui/links";
import { Scroller } from "@/components/ui/panel";
import { StackedBar } from "@/components/ui/stacked-bar";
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
  screen: { progress, links, paces, verification },
}: {
  screen: RolloutScreen;
}): ReactNode {
  const { pools } = progress;
  const { cluster } = verification;
  if (pools.length === 0) return null;
  const phases = countColumns(pools);
  return (
    <Scroller label="Pools" className="card max-h-[28rem]  px-3.5 text-[13px]">
      <ul className="divide-y">
        {pools.map((pool, index) => (
          <li
            key={pool.pool}
            aria-label={pool.pool}
            className="grid grid-cols-2 items-center gap-x-5 gap-y-1 py-1.5 wrap-anywhere md:grid-cols-[3fr_3fr_5fr_5fr]"
          >
            <div className="font-medium">
              <PageLink to="/" query={{ cluster, poolOrRole: pool.pool }} className="hover:underline">
                {pool.pool}
              </PageLink>
              <ExpectedTime pace={paces.find((pace) => pace.pool === pool.pool)} pool={pool} />
            </div>
            <p className="font-mono text-xs max-md:text-right">{pool.goal && `→ ${pool.goal}`}</p>
            <StackedBar
              parts={phases.map((phase) => ({ size: pool[phase], tone: TONES[phase] }))}
              className="h-2.5 max-md:col-span-full"
            />
            <ul className="flex flex-wrap gap-x-4 max-md:col-span-full">
              {phases
                .filter((phase) => pool[phase] > 0)
                .map((phase) => {
                  const link = phase === "missing" ? undefined : links[index]?.[phase];
                  const words = `${formatNumber(pool[phase])} ${PHASE_TITLES[phase].toLowerCase()}`;
                  return (
                    <li key={phase}>
                      <Swatch tone={TONES[phase]}>
                        {link ? (
                          <PageLink to="/" query={{ cluster, ...link }} className="count-link leading-6 text-ink">
                            {words}
                          </PageLink>
                        ) : (
                          words
                        )}
                      </Swatch>
                    </li>
                  );
                })}
            </ul>
          </li>
        ))}
      </ul>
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
