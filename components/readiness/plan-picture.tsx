import type { ReactNode } from "react";
import { MinorSwatches } from "@/components/ui/minor-swatches";
import { Scroller } from "@/components/ui/panel";
import { Swatch } from "@/components/ui/stacked-bar";
import type { Readiness } from "@/lib/core/assess/schema";
import { unique } from "@/lib/core/common/collections";
import { hopsOf, moveInWords, type Upgrade } from "@/lib/core/report/readiness/plan-grid";
import type { ReadinessScreen } from "@/lib/server/screens/readiness-screen";
import { JumpLink } from "./jump-link";

const STAYS_IN_VIEW = "sticky left-0 bg-surface print:static";

/** The plan as a grid of pools and control-plane upgrades. Each mark links to its step. */
export function PlanPicture({
  readiness,
  pools,
}: {
  readiness: Readiness;
  pools: ReadinessScreen["pools"];
}): ReactNode {
  const columns = hopsOf(readiness);
  if (columns.length === 0) return null;
  // A step can name a provider's pool, which the user's pool labels may call something else, so both sets of names get
  // a row.
  const minorsOf = new Map(pools.map(({ pool, minors }) => [pool, minors]));
  const groups = unique([
    ...minorsOf.keys(),
    ...readiness.plan.flatMap((step) => (step.action === "nodes" ? step.group : [])),
  ]);
  const lane = (key: string, title: string, today: ReactNode, belongs: (step: Upgrade) => boolean): ReactNode => (
    <tr key={key} className="*:border-t *:py-1">
      <th
        scope="row"
        title={title}
        className={`${STAYS_IN_VIEW} max-w-28 truncate pr-3 text-left font-medium sm:max-w-44 print:max-w-none print:whitespace-normal print:wrap-anywhere`}
      >
        {title}
      </th>
      <td className="pr-3 max-sm:hidden print:table-cell print:pr-1 print:**:text-[10px] print:**:whitespace-normal">
        {today}
      </td>
      {columns.map(({ title, steps }) => (
        <td key={title} className="border-l px-1.5 print:px-0.5">
          {steps
            .filter(({ step }) => belongs(step))
            .map(({ step, number }) => (
              <Mark key={number} step={step} number={number} />
            ))}
        </td>
      ))}
    </tr>
  );

  return (
    <Scroller label="The plan as a picture" className="break-inside-avoid">
      <table className="w-full border-separate border-spacing-0 text-xs whitespace-nowrap print:table-fixed print:text-[10px] print:whitespace-normal">
        <thead>
          <tr className="caption text-left *:pb-1 *:font-medium">
            <th className={STAYS_IN_VIEW}>What moves</th>
            <th className="max-sm:hidden print:table-cell">Today</th>
            {columns.map(({ title }) => (
              <th key={title} className="px-1.5">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lane(
            "control plane",
            "Control plane",
            <Swatch tone="good">{readiness.current}</Swatch>,
            ({ action }) => action === "control-plane",
          )}
          {readiness.plan.some(({ action }) => action === "kube-proxy") &&
            lane("kube proxy", "kube-proxy", null, ({ action }) => action === "kube-proxy")}
          {groups.map((name) =>
            lane(
              `pool ${name}`,
              name,
              <MinorSwatches minors={minorsOf.get(name) ?? []} />,
              (step) => step.action === "nodes" && step.group === name,
            ),
          )}
        </tbody>
      </table>
    </Scroller>
  );
}

function Mark({ step, number }: { step: Upgrade; number: number }): ReactNode {
  return (
    <JumpLink
      to={`step-${number}`}
      title={step.title}
      className={`my-px flex min-h-6 items-center gap-x-2 rounded px-2 print:flex-wrap print:px-1 ${step.action === "nodes" ? "bg-accent/15 hover:bg-accent/25" : "bg-line hover:bg-edge"}`}
    >
      <span className="font-medium">{moveInWords(step)}</span>
      <span className="ml-auto text-[11px] print:ml-0 print:text-[9px]">step {number}</span>
    </JumpLink>
  );
}
