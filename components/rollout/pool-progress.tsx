import Link from "next/link";
import type { ReactNode } from "react";
import { hrefOf } from "@/components/data/url-state";
import { Scroller } from "@/components/ui/panel";
import { StackedBar, Swatch } from "@/components/ui/stacked-bar";
import type { Tone } from "@/components/ui/tone";
import { formatNumber } from "@/lib/core/common/text";
import { type PoolProgress as Progress, STAGES, type Stage } from "@/lib/core/rollout/progress";

const LOOKS: Record<Stage, { label: string; tone: Tone }> = {
  done: { label: "Done", tone: "good" },
  cordoned: { label: "Cordoned", tone: "warning" },
  notReady: { label: "Not ready", tone: "bad" },
  waiting: { label: "Waiting", tone: "neutral" },
};

export function PoolProgress({ pools, cluster }: { pools: readonly Progress[]; cluster: string }): ReactNode {
  if (pools.length === 0) return null;
  return (
    <Scroller label="Pools" className="card max-h-[28rem]">
      <table className="w-full text-left text-[13px] max-md:block">
        <thead className="sticky top-0 bg-surface max-md:block">
          <tr className="caption grid-cols-4 *:px-3.5 *:py-2.5 *:font-medium max-md:grid max-md:px-3.5 max-md:*:px-0">
            {["Pool", "Going to", "Progress"].map((heading) => (
              <th key={heading} className="max-md:sr-only">
                {heading}
              </th>
            ))}
            {STAGES.map((stage) => (
              <th key={stage} className="md:w-24 md:text-right">
                <Swatch tone={LOOKS[stage].tone}>{LOOKS[stage].label}</Swatch>
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="max-md:block">
          {pools.map((progress) => (
            <tr
              key={progress.pool}
              className="grid-cols-4 items-center gap-y-1.5 border-t max-md:grid max-md:px-3.5 max-md:py-2.5 md:*:px-3.5 md:*:py-2"
            >
              <th scope="row" className="col-span-2 font-medium wrap-anywhere">
                <Link
                  prefetch={false}
                  href={hrefOf("/", { cluster, poolOrRole: progress.pool })}
                  className="hover:underline"
                >
                  {progress.pool}
                </Link>
              </th>
              <td className="col-span-2 font-mono text-xs wrap-anywhere max-md:text-right">{progress.goal}</td>
              <td className="col-span-full md:w-1/3">
                <StackedBar shares={STAGES.map((stage) => ({ ...LOOKS[stage], count: progress[stage] }))} />
              </td>
              {STAGES.map((stage) => (
                <td
                  key={stage}
                  className={`tabular-nums md:text-right ${progress[stage] === 0 ? "text-muted" : "font-medium"}`}
                >
                  {formatNumber(progress[stage])}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
