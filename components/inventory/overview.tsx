import type { ReactNode } from "react";
import { useFleet } from "@/components/data/fleet";
import { Headline } from "@/components/ui/headline";
import { Version } from "@/components/ui/text";
import { unique } from "@/lib/core/common/collections";
import { plural } from "@/lib/core/common/text";
import type { Count } from "@/lib/core/inventory/count";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import type { ClusterStatus } from "@/lib/server/screens/fleet-status";
import type { InventorySummary } from "@/lib/server/screens/inventory-summary";
import { TotalLink } from "./view";

export function Overview({ summary }: { summary: InventorySummary }): ReactNode {
  const { scope, isCurrent, isCertain } = useFleet();
  const { headline, flagged, pastSupport } = summary;
  const read = scope.filter(({ digest }) => digest);
  const outdated = !read.every(isCurrent);
  const doubtful = headline.tone === "good" && !scope.every(isCertain);
  const [only] = scope.length === 1 ? scope : [];
  const where = only
    ? `${only.label} · ${only.digest?.platform}`
    : read.length < scope.length
      ? `Counted in ${read.length} of ${plural(scope.length, "cluster")}`
      : `Across ${plural(scope.length, "cluster")}`;
  const detail = (
    <>
      {where}
      <span className="max-sm:hidden">
        {" "}
        · The skew policy limits how far a node's version may be from the control plane's.
      </span>
    </>
  );

  const figures = (
    <dl className="flex flex-wrap gap-x-7 gap-y-2 max-sm:gap-x-3 max-sm:text-base">
      <Figure title={only ? "Control plane" : "Control planes"}>{controlPlanes(read)}</Figure>
      <CountFigure title="Past end of support" {...pastSupport} />
      <CountFigure title="Warning or worse" {...flagged} />
    </dl>
  );
  return (
    <Headline
      tone={headline.tone === "unknown" || doubtful ? "neutral" : headline.tone}
      detail={detail}
      aside={figures}
    >
      {headline.phrases.map((phrase) =>
        typeof phrase === "string" ? (
          phrase
        ) : (
          <TotalLink key={JSON.stringify(phrase.filters)} filters={phrase.filters} className="count-link">
            {phrase.text}
          </TotalLink>
        ),
      )}
      {outdated && ", as last read"}
    </Headline>
  );
}

function CountFigure({ title, count, filters }: Count & { title: string }): ReactNode {
  return (
    <Figure title={title}>
      {count === 0 ? (
        "none"
      ) : (
        <TotalLink filters={filters} aria-label={`${title}: ${plural(count, "node")}`} className="count-link">
          {plural(count, "node")}
        </TotalLink>
      )}
    </Figure>
  );
}

function Figure({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0">
      <dt className="caption">{title}</dt>
      <dd className="font-semibold tabular-nums sm:text-lg wrap-anywhere [&_.font-mono]:text-[15px]">{children}</dd>
    </div>
  );
}

function controlPlanes(clusters: readonly ClusterStatus[]): ReactNode {
  const raws = unique(clusters.flatMap(({ apiServers }) => apiServers.map(({ raw }) => raw)));
  if (raws.length === 0) return "unknown";
  if (clusters.length === 1 || raws.length === 1) return <Version raw={raws.join(" and ")} />;
  const minors = clusters.flatMap(({ digest }) => digest?.current ?? []);
  if (minors.length === 0) return "unknown";
  return unique([Math.min(...minors), Math.max(...minors)])
    .map(formatMinor)
    .join(" to ");
}
