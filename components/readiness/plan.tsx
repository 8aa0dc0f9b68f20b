import { Download, ListChecks } from "lucide-react";
import { type ReactNode, useState } from "react";
import { changeUrl } from "@/components/data/url-state";
import { Commands } from "@/components/ui/commands";
import { Segmented } from "@/components/ui/segmented";
import type { Readiness } from "@/lib/core/assess/schema";
import { expectationsOf, otherAddonSentences, versionChangesOf } from "@/lib/core/report/readiness/expectations";
import { drainsSentence } from "@/lib/core/report/wording";
import type { ReadinessScreen } from "@/lib/server/screens/readiness-screen";
import { Part } from "./part";
import { PlanPicture } from "./plan-picture";
import { Fold, PlanSteps } from "./plan-steps";

interface PlanProps {
  /** With the user's values filled in. */
  readiness: Readiness;
  pools: ReadinessScreen["pools"];
  fillIn: ReactNode;
  onDownload: (() => void) | null;
}

export function Plan({ readiness, pools, fillIn, onDownload }: PlanProps): ReactNode {
  const { plan, planNotes, checksAfter, strategy, current, target } = readiness;
  const [open, setOpen] = useState(false);
  if (plan.length === 0) {
    return (
      <Part name="plan">
        <p className="text-muted">
          {current === null
            ? "A plan needs the control plane's version."
            : `Nothing to do: every node has reached ${target}.`}
        </p>
      </Part>
    );
  }
  return (
    <Part
      name="plan"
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
      <dl className="grid gap-x-4 text-[13px] sm:grid-cols-[auto_minmax(0,1fr)] sm:gap-y-0.5">
        {[["Drains", `${drainsSentence(readiness)}.`], ...expectationsOf(readiness)].map(([label, sentence]) => (
          <div key={label} className="contents">
            <dt className="font-semibold">{label}</dt>
            <dd className="max-sm:mb-1.5">{sentence}</dd>
          </div>
        ))}
      </dl>
      <PlanPicture readiness={readiness} pools={pools} />
      {fillIn}
      <p className="flex items-center justify-between gap-4 text-xs text-muted">
        Skewboard runs none of these commands. Copy gives a step's whole script.
        <button type="button" onClick={() => setOpen(!open)} className="link shrink-0 leading-6 print:hidden">
          {open ? "Close all steps" : "Open all steps"}
        </button>
      </p>
      <div className="text-[13px]">
        <Notes title="Before you start" notes={planNotes} open={open} />
        <PlanSteps readiness={readiness} open={open} />
        <Notes title="Checks afterwards" notes={checksAfter} open={open} />
      </div>
    </Part>
  );
}

function Notes({ title, notes, open }: { title: string; notes: Readiness["planNotes"]; open: boolean }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <Fold open={open} title={title} mark={<ListChecks size={16} aria-hidden className="mx-auto mt-1 text-muted" />}>
      <ul className="list-disc space-y-1 pl-5">
        {notes.map(({ text }) => (
          <li key={text}>{text}</li>
        ))}
      </ul>
      <Commands lines={notes.flatMap(({ commands }) => commands)} label={`the commands of "${title}"`} />
    </Fold>
  );
}

export function VersionChanges({ readiness }: { readiness: Readiness }): ReactNode {
  const changes = versionChangesOf(readiness);
  if (changes.length === 0) return null;
  return (
    <Part name="versions">
      <table className="w-full text-left text-xs">
        <thead>
          <tr className="caption *:pb-1 *:font-medium">
            <th>What</th>
            <th className="min-w-16">Before</th>
            <th className="min-w-16">After</th>
          </tr>
        </thead>
        <tbody>
          {changes.map(({ what, before, after }) => (
            <tr key={what + before} className="border-t align-top *:py-1 *:pr-3">
              <td className="font-medium">{what}</td>
              <td>{before}</td>
              <td>{after}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="text-xs text-muted">{otherAddonSentences(readiness).join(" ")}</p>
    </Part>
  );
}
