import type { ReactNode } from "react";
import { useAction } from "@/components/data/api";
import { Blocks } from "@/components/ui/blocks";
import { Button } from "@/components/ui/button";
import { ReportButtons } from "@/components/ui/downloads";
import { ProblemText } from "@/components/ui/notice";
import { Panel, Scroller } from "@/components/ui/panel";
import { Lines } from "@/components/ui/text";
import { formatInstant } from "@/lib/core/history/time";
import { comparisonTable, verificationReport } from "@/lib/core/report/verification";
import type { RolloutScreen } from "@/lib/server/screens/rollout-screen";

export function BeforeAndAfter({ screen, label }: { screen: RolloutScreen; label: string }): ReactNode {
  const { verification, set, earlier } = screen;
  const { cluster, baselineAt } = verification;
  const { mutate, error, isPending } = useAction();
  const retake = (): void => {
    const question =
      "Replace the baseline with the cluster as it is now? You can go back to the current baseline later.";
    if (!set.baselineAt || confirm(question)) mutate(["rollout-baseline", { cluster }]);
  };
  return (
    <Panel
      title="Before and after"
      aside={
        <div className="flex flex-wrap items-center gap-2">
          {baselineAt && <span className="caption">Compared with {formatInstant(baselineAt)}</span>}{" "}
          <Button disabled={isPending} onClick={retake}>
            {set.baselineAt ? "Take a new baseline" : "Take a baseline"}
          </Button>
          <ReportButtons name={`skewboard-${label}-upgrade`} report={() => verificationReport(verification, label)} />
        </div>
      }
    >
      <ProblemText problem={error} />
      <Scroller label="Comparison" className="max-h-[28rem]">
        <Blocks blocks={comparisonTable(verification)} />
      </Scroller>
      <div className="space-y-1 text-xs text-muted wrap-anywhere">
        <Lines texts={verification.notices} />
        {!set.baselineAt && (
          <p>
            {baselineAt
              ? "Only the control plane and the pools are known from before."
              : "Nothing is known from before."}{" "}
            Take a baseline to record the add-ons and each workload's ready replicas too.
          </p>
        )}
        {earlier.map(({ id, title }) => (
          <p key={id} className="leading-6 print:hidden">
            {title}.{" "}
            <Button
              look="link"
              disabled={isPending}
              onClick={() => mutate(["rollout-baseline", { cluster, restore: id }])}
            >
              Restore
            </Button>
          </p>
        ))}
      </div>
    </Panel>
  );
}
