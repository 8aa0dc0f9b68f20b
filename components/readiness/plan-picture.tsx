import type { ReactNode } from "react";
import { JumpLink } from "@/components/ui/links";
import { Scroller } from "@/components/ui/panel";
import type { Readiness } from "@/lib/core/assess/schema";
import { unique } from "@/lib/core/common/collections";
import { hopsOf, moveInWords, type Upgrade } from "@/lib/core/report/readiness/plan-grid";
import { compareNatural } from "@/lib/core/versions/version";

const STAYS_IN_VIEW = "sticky left-0 bg-surface pr-3 text-left print:static";

function laneOf(step: Upgrade): string {
  return step.action === "nodes"
    ? `Pool ${step.group}`
    : step.action === "control-plane"
      ? "Control plane"
      : step.action;
}

function poolsLast(a: string, b: string): number {
  return Number(a.startsWith("Pool")) - Number(b.startsWith("Pool")) || compareNatural(a, b);
}

/** The plan as a grid of pools and control-plane upgrades. Each mark links to its step. */
export function PlanPicture({ readiness }: { readiness: Readiness }): ReactNode {
  const hops = hopsOf(readiness);
  if (hops.length === 0) return null;
  const lanes = unique(hops.flatMap(({ steps }) => steps.map(({ step }) => laneOf(step)))).sort(poolsLast);
  return (
    <Scroller label="The plan as a picture" className="break-inside-avoid">
      <table className="w-full border-separate border-spacing-0 text-xs whitespace-nowrap print:table-fixed print:text-[10px] print:whitespace-normal">
        <thead>
          <tr className="caption text-left *:pb-1 *:font-medium">
            <th className={`${STAYS_IN_VIEW} sm:w-52 print:w-auto`}>What moves</th>
            {hops.map(({ title }) => (
              <th key={title} className="px-1.5">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lanes.map((lane) => (
            <tr key={lane} className="*:border-t *:py-1">
              <th
                scope="row"
                className={`${STAYS_IN_VIEW} min-w-28 font-medium whitespace-normal wrap-anywhere print:min-w-0`}
              >
                {lane}
              </th>
              {hops.map(({ title, steps }) => (
                <td key={title} className="border-l px-1.5 print:px-0.5">
                  {steps.map((each) => laneOf(each.step) === lane && <Mark key={each.number} {...each} />)}
                </td>
              ))}
            </tr>
          ))}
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
