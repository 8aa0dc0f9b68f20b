import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { changeUrl } from "@/components/data/url-state";
import { Commands } from "@/components/ui/commands";
import { Panel } from "@/components/ui/panel";
import { Segmented } from "@/components/ui/segmented";
import type { Readiness } from "@/lib/core/assess/schema";
import { drainsSentence } from "@/lib/core/report/wording";
import type { ReadinessScreen } from "@/lib/server/screens/readiness-screen";
import { PlanPicture } from "./plan-picture";
import { PlanSteps } from "./plan-steps";

interface PlanProps {
  /** With the user's values filled in. */
  readiness: Readiness;
  pools: ReadinessScreen["pools"];
  fillIn: ReactNode;
  onDownload: (() => void) | null;
}

export function Plan({ readiness, pools, fillIn, onDownload }: PlanProps): ReactNode {
  const { plan, planNotes, checksAfter, strategy, current, target } = readiness;
  if (plan.length === 0) {
    return (
      <Panel title="Plan">
        <p className="text-muted">
          {current === null
            ? "A plan needs the control plane's version."
            : `Nothing to do: every node has reached ${target}.`}
        </p>
      </Panel>
    );
  }
  return (
    <Panel
      title="Plan"
      aside={
        <div className="flex flex-wrap gap-2">
          <Segmented
            label="Strategy"
            options={{ "fewest-drains": "Fewest drains", lockstep: "Lockstep" }}
            value={strategy}
            onChange={(chosen) => changeUrl({ strategy: chosen })}
          />
          <button
            type="button"
            title="One Bash script, which asks before each step"
            disabled={!onDownload}
            onClick={onDownload ?? undefined}
            className="control button"
          >
            <Download size={14} aria-hidden />
            Download script
          </button>
        </div>
      }
    >
      <p className="text-[13px]">
        <strong className="font-semibold">{drainsSentence(readiness)}.</strong>{" "}
        <span className="text-muted">Skewboard runs none of these commands. Copy gives a step's whole script.</span>
      </p>
      <PlanPicture readiness={readiness} pools={pools} />
      {fillIn}
      <Notes title="Before you start" notes={planNotes} />
      <PlanSteps readiness={readiness} />
      <Notes title="Checks afterwards" notes={checksAfter} />
    </Panel>
  );
}

/** Each note's commands open on demand. */
function Notes({ title, notes }: { title: string; notes: Readiness["planNotes"] }): ReactNode {
  if (notes.length === 0) return null;
  const commands = notes.flatMap((note) => note.commands);
  return (
    <div className="break-inside-avoid space-y-1.5 border-t pt-3 text-[13px] wrap-anywhere">
      <h3 className="font-semibold">{title}</h3>
      <ul className="list-disc space-y-1 pl-5 text-muted">
        {notes.map(({ text }) => (
          <li key={text}>{text}</li>
        ))}
      </ul>
      {commands.length > 0 && (
        <details className="space-y-1.5 print:details-content:[content-visibility:visible]">
          <summary className="link w-fit text-xs leading-6 print:hidden">Commands</summary>
          <Commands lines={commands} label={`the commands of "${title}"`} />
        </details>
      )}
    </div>
  );
}
