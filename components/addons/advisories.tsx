import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";
import { useFleet } from "@/components/data/fleet";
import { hrefOf } from "@/components/data/url-state";
import { ADVISORIES_PATH } from "@/components/history/history-views";
import { Badge } from "@/components/ui/badge";
import type { AdvisoryDetail } from "@/lib/core/addons/node-advisories";

/** The advisories that affect one node. */
export function Advisories({
  advisories,
  caveat,
}: {
  advisories: readonly AdvisoryDetail[];
  caveat: string;
}): ReactNode {
  const { named } = useFleet();
  return (
    <div className="space-y-2 text-[13px]">
      {advisories.length === 0 ? (
        <p>No advisory that Skewboard knows affects it.</p>
      ) : (
        <ul aria-label="Below the upstream fix" className="divide-y">
          {advisories.map(({ id, url, rating, verified, summary, fixedIn }) => (
            <li key={id} className="py-1.5 first:pt-0">
              <p className="flex flex-wrap items-center gap-x-2">
                <a
                  href={url ?? undefined}
                  target="_blank"
                  rel="noreferrer"
                  className={clsx("font-mono text-xs", url && "link")}
                >
                  {id}
                </a>
                <Badge tone={verified && (rating === "critical" || rating === "high") ? "warning" : "info"} quiet>
                  {verified ? rating : `${rating}, unverified`}
                </Badge>
                {fixedIn && (
                  <span className="ml-auto text-xs text-muted">
                    fixed in <span className="font-mono">{fixedIn}</span>
                  </span>
                )}
              </p>
              <p className="wrap-anywhere">{summary}.</p>
            </li>
          ))}
        </ul>
      )}
      <p className="text-xs text-muted">
        {caveat}{" "}
        <Link prefetch={false} href={hrefOf(ADVISORIES_PATH, { cluster: named })} className="link">
          See the deadlines
        </Link>
        .
      </p>
    </div>
  );
}
