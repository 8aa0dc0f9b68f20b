"use client";

import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { useScreenData } from "@/components/data/api";
import { useFleet } from "@/components/data/fleet";
import { changeUrl, hrefOf, queryOf, useUrl } from "@/components/data/url-state";
import { HistoryViews } from "@/components/history/history-views";
import { ClusterNotices, NoData } from "@/components/shell/cluster-state";
import { Headline } from "@/components/ui/headline";
import { Notice } from "@/components/ui/notice";
import type { Tone } from "@/components/ui/tone";
import { plural } from "@/lib/core/common/text";
import { clockWords, listHeadline, reportHeadline } from "@/lib/core/history/exposure/wording";
import { packClusters } from "@/lib/core/inventory/cluster-set";
import type { AdvisoriesScreen as Screen } from "@/lib/server/screens/advisories-screen";
import { AdvisoryTable } from "./advisory-table";
import { ExposureChart } from "./exposure-chart";
import { ExposureTable } from "./exposure-table";

/** Server events also refresh the screen, but no event is sent when a deadline passes. */
const REFRESH_MS = 60_000;
const ROUTE = "/api/v1/advisories";

export function AdvisoriesScreen(): ReactNode {
  const url = useUrl();
  const { named, scope, isCertain, labelOf } = useFleet();
  const id = url.get("id");
  const question = queryOf({ cluster: named, id, show: url.get("show"), offset: url.get("offset") });
  const { data, error } = useScreenData("advisories", question, {
    refetchInterval: REFRESH_MS,
    about: [...named, id ?? ""],
  });
  if (!data?.clusters.length) return <NoData clusters={scope} error={error} />;

  const isList = "advisories" in data;
  const [first = ""] = data.clusters;
  const where = data.clusters.length === 1 ? labelOf(first) : plural(data.clusters.length, "cluster");
  const isIncomplete = data.unread.length > 0;
  // The export link names the clusters, since the route would otherwise export all that are connected.
  const exported = { cluster: named.length > 0 ? named : packClusters([...data.clusters, ...data.unread]), id };
  return (
    <>
      <div className="flex flex-wrap items-start justify-between gap-3">
        <div className="min-w-0 flex-1 basis-96">
          <Headline
            tone={toneOf(data, !error && !isIncomplete && scope.every(isCertain))}
            detail={`In ${where}. ${isList ? deadlineWords(data.advisories) : [clockWords(data.advisory), data.ended].join(" ")}`}
          >
            {isList ? listHeadline(data) : reportHeadline(data)}
          </Headline>
        </div>
        <div className="flex gap-2">
          <a href={hrefOf(ROUTE, { ...exported, format: "markdown" })} download className="control button">
            <Download size={14} aria-hidden />
            Markdown
          </a>
          <a
            href={hrefOf(ROUTE, { ...exported, format: "csv", bom: "1", partial: isIncomplete ? "1" : null })}
            download
            className="control primary"
          >
            <Download size={14} aria-hidden />
            {isIncomplete ? "Export partial CSV" : "Export CSV"}
          </a>
        </div>
      </div>
      <ClusterNotices clusters={scope} notes={false} />
      {error && error.code !== "server-lost" && (
        <Notice tone="bad" title={error.message}>
          {error.hint}
        </Notice>
      )}
      <div className="flex flex-wrap items-center gap-2">
        <HistoryViews />
        {isList ? (
          <OtherAdvisories ids={data.others} />
        ) : (
          <button type="button" onClick={() => choose(null)} className="control button">
            All advisories
          </button>
        )}
      </div>
      {isList ? (
        <AdvisoryTable advisories={data.advisories} />
      ) : (
        <>
          <ExposureChart screen={data} />
          <ExposureTable screen={data} />
        </>
      )}
      <ul aria-label="Notes" className="space-y-1 text-xs text-muted wrap-anywhere">
        {data.notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </>
  );
}

function choose(id: string | null): void {
  changeUrl({ id, show: null, offset: null });
}

function toneOf(screen: Screen, isSure: boolean): Tone {
  const advisories = "advisories" in screen ? screen.advisories : [screen.advisory];
  if (advisories.some(({ overdue }) => overdue)) return "bad";
  if (advisories.some(({ openNodes, controlPlanes }) => openNodes + controlPlanes.length > 0)) return "warning";
  const needsALook =
    "advisories" in screen ? screen.notCompared > 0 : screen.advisory.notCompared + screen.counts.missed > 0;
  return isSure && !needsALook ? "good" : "neutral";
}

function deadlineWords(advisories: readonly { deadline: string | null }[]): string {
  return advisories.some(({ deadline }) => deadline)
    ? "A deadline counts from the advisory's publication."
    : "For deadlines, set patchWithinDays in the settings file.";
}

function OtherAdvisories({ ids }: { ids: readonly string[] }): ReactNode {
  return (
    <select aria-label="Another advisory" value="" onChange={({ target }) => choose(target.value)} className="control">
      <option value="">Look up another…</option>
      {ids.map((id) => (
        <option key={id}>{id}</option>
      ))}
    </select>
  );
}
