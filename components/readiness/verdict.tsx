import { Printer } from "lucide-react";
import type { ReactNode } from "react";
import { Headline } from "@/components/ui/headline";
import { ReportButtons } from "@/components/ui/report-buttons";
import { VERDICT_TONES } from "@/components/ui/tone";
import type { Readiness } from "@/lib/core/assess/schema";
import { caveatCounts, headlineOf, type Outline, scopeSentence } from "@/lib/core/report/readiness/outline";
import { readinessReport } from "@/lib/core/report/readiness/report";
import type { ClusterStatus } from "@/lib/server/screens/fleet-status";
import { JumpLink } from "./jump-link";

interface VerdictProps {
  readiness: Readiness;
  outline: Outline;
  cluster: ClusterStatus;
  /** The page may have missed changes, so it must not show "ready" until the server answers again. */
  outdated: boolean;
  waiting: boolean;
  /** The name for the report's files, or null while there is nothing to save. */
  fileName: string | null;
}

export function VerdictHeadline({ readiness, outline, cluster, outdated, waiting, fileName }: VerdictProps): ReactNode {
  const withdrawn = outdated && readiness.verdict === "ready";
  const summary = withdrawn ? "Unknown: what this page knows may be out of date." : headlineOf(readiness, outline);
  return (
    <div className="flex flex-wrap items-start justify-between gap-3">
      <div className="min-w-0 flex-1 basis-96">
        <Headline
          tone={waiting ? "loading" : VERDICT_TONES[withdrawn ? "unknown" : readiness.verdict]}
          detail={
            <>
              {cluster.label} · {cluster.digest?.platform}
              {caveatCounts(readiness, outline).map(([part, words]) => (
                <span key={part}>
                  {" · "}
                  <JumpLink to={part} className="link underline">
                    {words}
                  </JumpLink>
                </span>
              ))}
              {readiness.owner && `. ${scopeSentence(readiness)}`}
            </>
          }
        >
          {waiting ? "Checking…" : summary}
        </Headline>
      </div>
      <div className="flex gap-2">
        <button type="button" onClick={() => print()} className="control button">
          <Printer size={14} aria-hidden />
          Print
        </button>
        <ReportButtons name={fileName ?? ""} report={fileName ? () => readinessReport(readiness) : null} />
      </div>
    </div>
  );
}
