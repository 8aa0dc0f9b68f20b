import clsx from "clsx";
import type { ReactNode } from "react";
import { useFleet } from "@/components/data/fleet";
import { useUrl } from "@/components/data/url-state";
import { StateBadge } from "@/components/shell/cluster-state";
import { Badge, Swatch } from "@/components/ui/badge";
import { minorLabel } from "@/components/ui/format";
import { PageLink, UrlLink } from "@/components/ui/links";
import { Lines, Version } from "@/components/ui/text";
import { SEVERITY_TONES, SKEW_TONES, skewWords, VERDICT_TONES } from "@/components/ui/tone";
import type { FleetRow } from "@/lib/core/assess/fleet-schema";
import { unique } from "@/lib/core/common/collections";
import { formatDuration, formatNumber, plural } from "@/lib/core/common/text";
import { formatInstant } from "@/lib/core/history/time";
import { blockersSentence, surchargeWords, tagsOf, upgradeToSupportWords } from "@/lib/core/report/fleet-wording";
import { formatMinorOrNull } from "@/lib/core/versions/kubernetes";
import type { ClusterStatus } from "@/lib/server/screens/fleet-status";
import type { SortKey } from "./arrange";
import { ConnectButton } from "./connect";
import { SupportBar } from "./support-bar";

export const HEADINGS: Record<SortKey, string> = {
  name: "Cluster",
  minor: "Versions",
  support: "Support",
  hops: "Back to support",
  verdict: "Next upgrade",
  cost: "Surcharge",
};

interface RowProps {
  row: FleetRow;
  /** The status comes from another request than the row, so it may be a moment older or newer. */
  status: ClusterStatus | undefined;
  today: string;
  outdated: boolean;
}

export function ClusterRow({ row, status, today, outdated }: RowProps): ReactNode {
  const { cluster, label, state, error } = row;
  const tags = useUrl().getAll("tag");
  const surcharge = surchargeWords(row);
  const digest = state === "ready" || state === "stale" ? status?.digest : null;
  return (
    <tr className="break-inside-avoid grid-cols-2 gap-x-3 gap-y-2 border-t align-top *:px-3 *:py-2 narrow:grid narrow:p-3 narrow:*:p-0 narrow:first:border-0 print:*:px-1.5 print:*:py-1">
      <th scope="row" className="col-span-full font-normal wrap-anywhere">
        <div className="flex flex-wrap items-center gap-x-2">
          <PageLink to="/" query={{ cluster }} title={cluster} className="link font-semibold">
            {label}
          </PageLink>
          {status && (
            // A printed page leaves out the badge that says that the data is live.
            <span
              className={clsx("flex", state === "ready" && status.source === "live" && !outdated && "print:hidden")}
            >
              <StateBadge cluster={status} />
            </span>
          )}
        </div>
        <p className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
          {digest && `${digest.platform} · ${plural(row.nodes, "node")}`}
          {tagsOf(row).map((tag) => (
            <UrlLink
              key={tag}
              changes={{ tag: unique([...tags, tag]) }}
              title="Show only clusters with this tag"
              className="count-link leading-6"
            >
              {tag}
            </UrlLink>
          ))}
          {status && !status.atStart && !status.unlisted && (state !== "idle" || error) && (
            <ConnectButton
              cluster={cluster}
              action="disconnect"
              look="link"
              aria-label={`Disconnect ${label}`}
              className="min-h-6"
            >
              Disconnect
            </ConnectButton>
          )}
        </p>
      </th>
      {status && digest ? (
        <>
          <Cell of="minor" className="col-span-full">
            <div className="flex flex-wrap items-center gap-x-3">
              <Version raw={status.controlPlane?.raw ?? ""} />
              {digest.flagged.map(({ severity, count }) => (
                <PageLink key={severity} to="/" query={{ cluster, severity }} className="print:hidden">
                  <Badge tone={SEVERITY_TONES[severity]} quiet>
                    {formatNumber(count)} with a {severity}
                  </Badge>
                </PageLink>
              ))}
            </div>
            <div className="flex flex-wrap gap-x-3">
              {digest.minors.map(({ minor, skew, count }) => (
                <PageLink
                  key={minor}
                  to="/"
                  query={{ cluster, kubeletMinor: formatMinorOrNull(minor) ?? "" }}
                  className="flex min-h-6 *:count-link print:min-h-0"
                >
                  <Swatch tone={SKEW_TONES[skew]}>
                    {minorLabel(minor)} × {formatNumber(count)}
                    {skew !== "current" && skew !== "behind" && `, ${skewWords(skew)}`}
                  </Swatch>
                </PageLink>
              ))}
            </div>
          </Cell>
          <Cell of="support" className="col-span-full">
            <SupportBar row={row} today={today} />
          </Cell>
          <Cell of="hops" className={row.hopsToSupport ? undefined : "text-muted"}>
            <WithAside words={upgradeToSupportWords(row)} />
          </Cell>
          <Cell of="verdict" className="col-span-full wrap-anywhere narrow:order-last">
            <NextUpgrade row={row} outdated={outdated} />
          </Cell>
          <Cell of="cost" className={surcharge.length === 0 ? "narrow:hidden" : undefined}>
            <WithAside words={surcharge} />
          </Cell>
        </>
      ) : (
        <td colSpan={Object.keys(HEADINGS).length - 1} className="col-span-full text-muted wrap-anywhere">
          {error && (
            <>
              <span className="text-ink">{error.message}</span> {error.hint}{" "}
            </>
          )}
          {state === "idle" ? (
            <ConnectButton cluster={cluster} aria-label={`Connect ${label}`}>
              {error ? "Connect again" : "Connect"}
            </ConnectButton>
          ) : (
            !error && `Reading ${status?.progress ?? "nodes"}…`
          )}
        </td>
      )}
    </tr>
  );
}

function Cell({ of, className, children }: { of: SortKey; className?: string; children: ReactNode }): ReactNode {
  return (
    <td className={className}>
      <div className="caption mb-0.5 hidden narrow:block">{HEADINGS[of]}</div>
      {children}
    </td>
  );
}

/** A line with smaller ones under it, one for each phrase. */
function WithAside({ words: [main, aside = ""] }: { words: readonly [string?, string?] }): ReactNode {
  return (
    <>
      {main} <Lines texts={aside.split(/(?<=,) | (?=after)/)} className="text-xs text-muted" />
    </>
  );
}

function NextUpgrade({ row, outdated }: Pick<RowProps, "row" | "outdated">): ReactNode {
  const now = useFleet().status?.now ?? 0;
  const { cluster, summary, judgedAt, error } = row;
  if (error) return <span title={error.hint}>{error.message}</span>;
  if (summary === null) return <span className="text-muted">Checking…</span>;
  if (outdated && row.verdict === "ready") return <span className="text-muted">This may be out of date.</span>;
  return (
    <PageLink to="/readiness" query={{ cluster }} className="group block">
      <Badge tone={VERDICT_TONES[row.verdict]}>{row.verdict}</Badge>{" "}
      {/* The badge replaces the summary's first word. */}
      <span className="group-hover:underline">{summary.replace(/^(Blocked|Ready|Unknown:) /, "")}</span>{" "}
      {judgedAt && (
        <span className="text-xs whitespace-nowrap text-muted">
          <span className="print:hidden">{formatDuration(Math.max(0, now - Date.parse(judgedAt)))} ago</span>
          <span className="hidden print:inline">{formatInstant(judgedAt)}</span>
        </span>
      )}
      <span className="block text-xs text-muted">{blockersSentence(row)}</span>
    </PageLink>
  );
}
