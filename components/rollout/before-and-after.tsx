import type { ReactNode } from "react";
import { Panel, Scroller } from "@/components/ui/panel";
import { ReportButtons } from "@/components/ui/report-buttons";
import { capitalised } from "@/lib/core/common/text";
import { NOT_KNOWN_BEFORE } from "@/lib/core/diff/before-and-after";
import { comparedTitle, formatMoment, verificationReport } from "@/lib/core/report/verification";
import type { RolloutScreen } from "@/lib/server/screens/rollout-screen";
import { ChangeError, useRolloutChange } from "./use-rollout-change";

export function BeforeAndAfter({ screen, label }: { screen: RolloutScreen; label: string }): ReactNode {
  const { verification, set, earlier } = screen;
  const { cluster, comparison, baselineAt } = verification;
  const { mutate, error, isPending } = useRolloutChange(cluster);
  const retake = (): void => {
    const question =
      "Replace the baseline with the cluster as it is now? You can go back to the current baseline later.";
    if (!set.baselineAt || confirm(question)) mutate(["baseline", {}]);
  };
  return (
    <Panel
      title="Before and after"
      aside={
        <div className="flex flex-wrap gap-2 print:hidden">
          <button type="button" disabled={isPending} onClick={retake} className="control button">
            {set.baselineAt ? "Take a new baseline" : "Take a baseline"}
          </button>
          <ReportButtons name={`skewboard-${label}-upgrade`} report={() => verificationReport(verification, label)} />
        </div>
      }
    >
      <ChangeError error={error} />
      <Scroller label="Comparison" className="max-h-[28rem]">
        <table className="w-full table-fixed text-left text-[13px] wrap-anywhere">
          <thead>
            <tr className="caption *:pr-3 *:pb-1.5 *:font-medium">
              <th className="w-1/4">What</th>
              {baselineAt && <th>Before, at {formatMoment(baselineAt)}</th>}
              <th>Now</th>
            </tr>
          </thead>
          <tbody>
            {comparison.map((line) => (
              <tr key={comparedTitle(line)} className="border-t align-top *:py-1.5 *:pr-3">
                <th scope="row" className="font-medium">
                  {comparedTitle(line)}
                </th>
                {baselineAt && (
                  <td className="text-muted">
                    {line.before === NOT_KNOWN_BEFORE ? capitalised(line.before) : (line.before ?? "none")}
                  </td>
                )}
                <td
                  className={line.before === line.after || line.before === NOT_KNOWN_BEFORE ? "text-muted" : undefined}
                >
                  {line.after ?? "none"}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {verification.notices.map((notice) => (
        <p key={notice} className="text-xs text-muted wrap-anywhere">
          {notice}
        </p>
      ))}
      {!set.baselineAt && (
        <p className="text-xs text-muted">
          {baselineAt ? "The baseline holds only the control plane and the pools." : "Nothing is known from before."} A
          baseline also records add-ons and each workload's ready replicas.
        </p>
      )}
      {earlier.length > 0 && (
        <ul aria-label="Earlier baselines" className="space-y-1 border-t pt-2 text-xs text-muted print:hidden">
          {earlier.map(({ id, baselineAt, title }) => (
            <li key={id} className="wrap-anywhere">
              Earlier baseline of {formatMoment(baselineAt)}
              {title && `, for ${title}`}.{" "}
              <button
                type="button"
                disabled={isPending}
                onClick={() => mutate(["baseline", { restore: id }])}
                className="link"
              >
                Restore
              </button>
            </li>
          ))}
        </ul>
      )}
    </Panel>
  );
}
