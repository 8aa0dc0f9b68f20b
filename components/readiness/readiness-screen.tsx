"use client";

import { useQueryClient } from "@tanstack/react-query";
import clsx from "clsx";
import { type ReactNode, useEffect, useState } from "react";
import { useScreenData } from "@/components/data/api";
import { useFleet, useOneCluster } from "@/components/data/fleet";
import { queryOf, useUrl } from "@/components/data/url-state";
import { ClusterNotices, NoData } from "@/components/shell/cluster-state";
import { Blocks } from "@/components/ui/blocks";
import { ReportButtons, saveFile } from "@/components/ui/downloads";
import { Headline } from "@/components/ui/headline";
import { JumpLink } from "@/components/ui/links";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { ReadAgain } from "@/components/ui/read-again";
import { type Tone, VERDICT_TONES } from "@/components/ui/tone";
import { forOwner } from "@/lib/core/assess/for-owner";
import { gateOf } from "@/lib/core/assess/gate";
import { faultInValue } from "@/lib/core/plan/placeholders";
import { baselineSentences } from "@/lib/core/report/baseline-wording";
import { filledIn } from "@/lib/core/report/filled-in";
import { toPlanScript } from "@/lib/core/report/plan-script";
import {
  caveatCounts,
  dataSentence,
  HEADINGS,
  headlineOf,
  outlineOf,
  scopeSentence,
} from "@/lib/core/report/readiness/outline";
import { type PartName, partsOf } from "@/lib/core/report/readiness/parts";
import { readinessReport } from "@/lib/core/report/readiness/report";
import { attachmentsIn } from "./attachments";
import { type CausePart, Causes } from "./causes";
import { FillIn, usePlaceholderValues } from "./fill-in";
import { Plan } from "./plan";
import { QuestionBar } from "./question-bar";
import { TargetPicker } from "./target-picker";

/** Budgets and pods send no events, so the screen asks again just after the server's read of them has expired. */
const REREAD_MS = 62_000;
const SIDE_BY_SIDE = "grid grid-cols-1 items-start gap-3 empty:hidden lg:grid-cols-2 print:block print:space-y-3";

export function ReadinessScreen(): ReactNode {
  const url = useUrl();
  const { name, cluster } = useOneCluster();
  const question = queryOf({
    cluster: name ?? null,
    target: url.get("target"),
    roll: url.getAll("roll"),
    strategy: url.get("strategy"),
    nodesOnly: url.get("nodesOnly"),
    requireAll: url.get("requireAll"),
    ...attachmentsIn(url),
  });
  const { data, error, isPrevious, isFetching, reread } = useScreenData("readiness", question, {
    enabled: name !== undefined,
    refetchInterval: REREAD_MS,
  });

  const slow = useSlowRead(isFetching || reread.isPending);
  const waiting = (isPrevious && !error) || reread.isPending || slow;
  const [values, setValue] = usePlaceholderValues(name ?? "");
  const { isCurrent } = useFleet();

  if (!data || !cluster?.digest) {
    return <NoData clusters={cluster ? [cluster] : []} error={error} doing={cluster?.workloadsProgress} />;
  }
  const readiness = filledIn(forOwner(data.readiness, url.get("owner")), values);
  const outdated = !isCurrent(cluster) || error !== null;
  // The page may have missed changes, so it must not show "ready" until the server answers again.
  const withdrawn = outdated && readiness.verdict === "ready";
  // Downloads are made from what the screen shows, so they are off while it has no valid verdict.
  const stands = !waiting && !withdrawn;
  // An invalid value is left out of the commands, so a downloaded file would not hold what the user typed.
  const hasFault = readiness.placeholders.some(
    ({ name }) => values.get(name) && faultInValue(name, values.get(name) ?? ""),
  );
  const fileName = stands && !hasFault ? `skewboard-${cluster.label}-${readiness.target ?? "readiness"}` : null;
  const saveScript = (): void => saveFile(`${fileName}.sh`, "text/x-shellscript", toPlanScript(readiness));
  const outline = outlineOf(readiness);
  const parts = partsOf(readiness, outline);
  const context = { cluster: readiness.cluster, isImport: cluster.unlisted, today: readiness.asOf, links: data.links };
  // These sections are drawn as the downloaded report has them.
  const reportParts = (...names: PartName[]): ReactNode =>
    names
      .filter((part) => parts[part].length > 0)
      .map((part) => (
        <Panel key={part} id={part} title={HEADINGS[part]} className="wrap-anywhere">
          <Blocks blocks={parts[part]} />
        </Panel>
      ));
  const causes = (part: CausePart): ReactNode => <Causes part={part} causes={outline[part]} context={context} />;
  const summary = withdrawn ? "Unknown: what this page knows may be out of date." : headlineOf(readiness, outline);
  const toneOfNotice = (text: string): Tone => (data.manifestsRead.includes(text) ? "neutral" : "warning");
  const warns =
    outline.warnings.length + outline.forPlan.length > 0 || readiness.notices.map(toneOfNotice).includes("warning");
  const tone = VERDICT_TONES[withdrawn ? "unknown" : readiness.verdict];
  return (
    <>
      <Headline
        tone={waiting ? "loading" : tone === "good" && warns ? "warning" : tone}
        detail={
          <>
            {cluster.label} · {cluster.digest.platform}
            {caveatCounts(readiness, outline).map(([part, words]) => (
              <span key={part}>
                {" · "}
                <JumpLink to={part} className="link">
                  {words}
                </JumpLink>
              </span>
            ))}
            {readiness.owner && `. ${scopeSentence(readiness)}`}
          </>
        }
        aside={<ReportButtons name={fileName ?? ""} report={fileName ? () => readinessReport(readiness) : null} />}
      >
        {waiting ? "Checking…" : summary}
      </Headline>
      <TargetPicker screen={data} outdated={outdated} />
      <ClusterNotices clusters={[cluster]} error={error} />
      {readiness.notices.map((text) => (
        <Notice key={text} tone={toneOfNotice(text)}>
          {text}
        </Notice>
      ))}
      {readiness.baseline && (
        <Notice tone={gateOf(readiness, true) === "ready" ? "neutral" : "warning"}>
          {baselineSentences(readiness).join(" ")}
        </Notice>
      )}
      <QuestionBar screen={data} stands={stands}>
        {cluster.source === "file" && <span>{dataSentence(readiness)}</span>}
        {cluster.source !== "file" && !url.has("nodesOnly", "1") && (
          <ReadAgain readAt={readiness.workloadsReadAt} disabled={reread.isPending} onClick={() => reread.mutate()} />
        )}
        {cluster.workloadsProgress && <span>Reading {cluster.workloadsProgress}…</span>}
      </QuestionBar>
      <div aria-busy={waiting} className={clsx("space-y-3", waiting && "opacity-60")}>
        {causes("forPeople")}
        {reportParts("missing")}
        {causes("forPlan")}
        <div className={SIDE_BY_SIDE}>{reportParts("expectations", "versions")}</div>
        <Plan
          readiness={readiness}
          fillIn={<FillIn placeholders={data.readiness.placeholders} values={values} onChange={setValue} />}
          onDownload={fileName ? saveScript : undefined}
        />
        {causes("warnings")}
        {reportParts("waived")}
        {causes("info")}
        <div className={SIDE_BY_SIDE}>
          <div className="space-y-3">{reportParts("notChecked", "passed", "notApplicable")}</div>
          <div className="space-y-3">{reportParts("support", "lowest")}</div>
        </div>
      </div>
    </>
  );
}

/**
 * True once a read has taken so long that the last verdict should be hidden. From then on it polls for the read's
 * progress.
 */
function useSlowRead(reading: boolean): boolean {
  const client = useQueryClient();
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    if (!reading) return;
    const timer = setInterval(() => {
      setSlow(true);
      void client.invalidateQueries({ queryKey: ["fleet"] }, { cancelRefetch: false });
    }, 1000);
    return () => {
      clearInterval(timer);
      setSlow(false);
    };
  }, [reading, client]);
  return slow;
}
