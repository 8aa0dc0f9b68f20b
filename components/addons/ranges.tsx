import clsx from "clsx";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { ExternalLink, PageLink } from "@/components/ui/links";
import { Panel } from "@/components/ui/panel";
import type { Tone } from "@/components/ui/tone";
import type { AddonRecord } from "@/lib/core/addons/schema";
import { standingOf, statusWords, supportWords } from "@/lib/core/addons/standing";
import { formatMinor, formatMinorOrNull, type Minor, parseKubernetesVersion } from "@/lib/core/versions/kubernetes";
import type { AddonRow } from "@/lib/server/screens/addons-screen";
import { STANDINGS } from "./standings";

const MINORS_BEFORE = 3;
const MINORS_AFTER = 2;
const ORDER = Object.keys(STANDINGS);
const ROW = "grid items-center gap-x-5 gap-y-1.5 lg:grid-cols-[17rem_minmax(0,1fr)_minmax(0,1fr)]";

/** One cluster's add-ons, with each range drawn against today's minor and the target. */
export function Ranges({ row, records }: { row: AddonRow; records: readonly AddonRecord[] }): ReactNode {
  if (records.length === 0) return null;
  const { cluster, current, target } = row;
  const first = (current ?? target ?? 0) - MINORS_BEFORE;
  const minors =
    target === null ? [] : Array.from({ length: target + MINORS_AFTER - first + 1 }, (_, index) => first + index);
  const sorted = records.toSorted((a, b) => ORDER.indexOf(standingOf(a)) - ORDER.indexOf(standingOf(b)));
  const planLink = (
    <PageLink to="/readiness" query={{ cluster, target: formatMinorOrNull(target) }} className="link print:hidden">
      See the order of upgrades in the plan
    </PageLink>
  );
  return (
    <Panel title="Published ranges" aside={planLink}>
      <div aria-hidden className={clsx(ROW, "sticky top-0 z-10 bg-surface")}>
        <div className="flex items-end text-center text-xs text-muted lg:col-start-2">
          {minors.map((minor) => (
            <span
              key={minor}
              className={clsx("min-w-0 flex-1", [current, target].includes(minor) && "font-medium text-ink")}
            >
              <span className="block">{minor === current ? "today" : minor === target && "target"}</span>
              <span className="font-mono">{formatMinor(minor)}</span>
            </span>
          ))}
        </div>
      </div>
      <ul>
        {sorted.map((addon) => (
          <li key={addon.namespace + addon.image} className={clsx(ROW, "break-inside-avoid border-t py-2")}>
            <div className="min-w-0 wrap-anywhere">
              <span className="font-semibold">{addon.title}</span>{" "}
              <span className="font-mono text-xs" title={addon.image}>
                {addon.version ?? "unknown version"}
              </span>
              <p className="text-xs text-muted">
                {addon.namespace}
                {addon.provider && ` · ${addon.managed ? `managed by ${addon.provider}` : `${addon.provider} build`}`}
              </p>
            </div>
            <RangeBar addon={addon} minors={minors} row={row} />
            <Explanation addon={addon} />
          </li>
        ))}
      </ul>
      <p className="text-xs text-muted">
        A pale bar means that the range has no upper end, and that those minors are newer than the data.
      </p>
    </Panel>
  );
}

/** The colour of the range ignores the end of support, which has its own badge. */
function toneOfRange(addon: AddonRecord): Tone {
  return STANDINGS[standingOf({ ...addon, ended: false })].tone;
}

function RangeBar({ addon, minors, row }: { addon: AddonRecord; minors: readonly Minor[]; row: AddonRow }): ReactNode {
  const { range, knownThrough } = addon;
  const [min, max, known] = [range?.min, range?.max, knownThrough].map(
    (bound) => parseKubernetesVersion(bound ?? "").minor,
  );
  const covers = (minor: Minor): boolean => range !== null && (min ?? minor) <= minor && minor <= (max ?? minor);
  return (
    <div aria-hidden data-tone={toneOfRange(addon)} className="flex h-6">
      {minors.map((minor) => (
        <span key={minor} className="relative flex flex-1 items-center">
          <span
            className={clsx(
              "flex-1",
              covers(minor) ? "h-2.5 bg-tone-fill" : "h-px bg-line",
              covers(minor) && minor > (known ?? minor) && "opacity-30",
              minor === min && "rounded-l-sm",
              minor === max && "rounded-r-sm",
            )}
          />
          {minor === row.current && <span className="absolute inset-y-0 left-1/2 -ml-px border-l-2 border-ink" />}
          {minor === row.target && minor !== row.current && (
            <span className="absolute inset-y-0 left-1/2 -ml-px border-l-2 border-dotted border-ink" />
          )}
        </span>
      ))}
    </div>
  );
}

function Explanation({ addon }: { addon: AddonRecord }): ReactNode {
  const { explanation, upgradeTo, source, dataAsOf, title, ended } = addon;
  return (
    <div className="min-w-0 space-y-0.5 wrap-anywhere">
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Badge tone={toneOfRange(addon)}>{statusWords(addon)}</Badge>
        {ended && <Badge tone={STANDINGS[standingOf(addon)].tone}>{supportWords(addon)}</Badge>}
        {upgradeTo && <span className="text-xs font-medium">Upgrade to {upgradeTo}</span>}
      </p>
      <p className="text-xs text-muted">
        {explanation}{" "}
        {source && (
          <ExternalLink href={source} title={`Source for ${title}`} className="link whitespace-nowrap">
            Source{dataAsOf && `, ${dataAsOf}`}
          </ExternalLink>
        )}
      </p>
    </div>
  );
}
