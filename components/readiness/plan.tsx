import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { changeUrl } from "@/components/data/url-state";
import { Button } from "@/components/ui/button";
import { Segmented } from "@/components/ui/fields";
import { Panel } from "@/components/ui/panel";
import type { Readiness } from "@/lib/core/assess/schema";
import { HEADINGS } from "@/lib/core/report/readiness/outline";
import { RUNS_NOTHING } from "@/lib/core/report/readiness/plan-blocks";
import { PlanPicture } from "./plan-picture";
import { PlanSteps } from "./plan-steps";

const STRATEGY_MEANINGS: Record<Readiness["strategy"], string> = {
  "fewest-drains": "Nodes are upgraded as seldom as the skew policy and the platform allow.",
  lockstep: "Nodes are upgraded after each minor of the control plane.",
};

interface PlanProps {
  /** The user's values have already replaced the placeholders in its commands. */
  readiness: Readiness;

  fillIn: ReactNode;
  onDownload?(): void;
}

export function Plan({ readiness, fillIn, onDownload }: PlanProps): ReactNode {
  const { plan, strategy, current, target } = readiness;
  const [open, setOpen] = useState(false);
  if (plan.length === 0) {
    return (
      <Panel title={HEADINGS.plan}>
        {current === null
          ? "A plan needs the control plane's version."
          : `Nothing to do: every node has reached ${target}.`}
      </Panel>
    );
  }
  const controls = (
    <div className="flex flex-wrap gap-2">
      <Segmented
        label="Strategy"
        options={{ "fewest-drains": "Fewest drains", lockstep: "Lockstep" }}
        value={strategy}
        onChange={(chosen) => changeUrl({ strategy: chosen })}
      />
      <Button
        icon={Download}
        title="One Bash script, which asks before each step"
        disabled={!onDownload}
        onClick={onDownload}
      >
        Download script
      </Button>
    </div>
  );
  return (
    <Panel title={HEADINGS.plan} aside={controls} className="wrap-anywhere">
      <p className="text-xs text-muted">{STRATEGY_MEANINGS[strategy]}</p>
      <PlanPicture readiness={readiness} />
      {fillIn}
      <p className="flex items-center justify-between gap-4 text-xs text-muted">
        {RUNS_NOTHING} Copy gives a step's whole script.
        <Button look="link" onClick={() => setOpen(!open)} className="shrink-0 leading-6">
          {open ? "Close all steps" : "Open all steps"}
        </Button>
      </p>
      <PlanSteps readiness={readiness} open={open} />
    </Panel>
  );
}
