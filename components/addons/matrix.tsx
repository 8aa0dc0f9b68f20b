import clsx from "clsx";
import type { ReactNode } from "react";
import { useFleet } from "@/components/data/fleet";
import { useUrl } from "@/components/data/url-state";
import { Badge } from "@/components/ui/badge";
import { UrlSwitch } from "@/components/ui/fields";
import { PageLink } from "@/components/ui/links";
import { Scroller } from "@/components/ui/panel";
import { TONE_ICONS } from "@/components/ui/tone";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import type { AddonCell, AddonColumn, AddonRow, AddonsScreen } from "@/lib/server/screens/addons-screen";
import { STANDINGS } from "./standings";

const ODD_MARK = "rounded outline-1 outline-dashed outline-ink/70";

/** Add-ons against clusters. Clusters are the rows, since there can be hundreds. */
export function Matrix({ screen: { columns, rows } }: { screen: AddonsScreen }): ReactNode {
  const shown = useUrl().has("attention", "1")
    ? rows.filter(({ gap, cells }) => gap || cells.some(({ standing }) => standing === "attention"))
    : rows;
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1 text-xs *:first:mr-auto">
        <UrlSwitch name="attention">Only clusters that need attention</UrlSwitch>
        {Object.values(STANDINGS).map(({ tone, words }) => (
          <Badge key={words} tone={tone} quiet>
            {words}
          </Badge>
        ))}
        <span className={clsx(ODD_MARK, "px-1.5 py-0.5")}>odd version out</span>
      </div>
      <Scroller label="Add-ons by cluster" className="card max-h-[calc(100dvh-15rem)] min-h-0">
        <table className="w-full border-separate border-spacing-0 text-left text-[13px]">
          <thead>
            <tr className="align-bottom *:sticky *:top-0 *:bg-surface *:px-2.5 *:py-2">
              <th className="caption left-0 z-20">Cluster</th>
              {columns.map(({ name, title, usual }) => (
                <th key={name} className="caption z-10 min-w-20">
                  <span className="text-ink">{title}</span>
                  {usual && <span className="block font-normal whitespace-nowrap">mostly {usual}</span>}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row) => (
              <Row key={row.cluster} row={row} columns={columns} />
            ))}
          </tbody>
        </table>
        {shown.length === 0 && <p className="border-t p-3.5 text-muted">No cluster needs attention.</p>}
      </Scroller>
    </>
  );
}

function Row({ row, columns }: { row: AddonRow; columns: readonly AddonColumn[] }): ReactNode {
  const { cluster, current, cells, gap, reading } = row;
  const { labelOf, scope } = useFleet();
  const stale = scope.some(({ name, state }) => name === cluster && state === "stale");
  const moves = row.target !== null && row.target !== current;
  const asked = useUrl().get("target");
  // If the cluster has already passed the target, its link asks about its current minor, as a downgrade is refused.
  const target = moves ? asked : "current";
  return (
    <tr className="align-top *:border-t *:px-2.5 *:py-1.5">
      <th scope="row" className="sticky left-0 z-5 min-w-32 bg-surface font-normal wrap-anywhere sm:min-w-44">
        <PageLink to="/addons" query={{ cluster, target }} title={cluster} className="link font-semibold">
          {labelOf(cluster)}
        </PageLink>
        <p className="font-mono text-xs text-muted">
          {[current, moves ? row.target : null].flatMap((minor) => (minor ? formatMinor(minor) : [])).join(" → ")}
        </p>
        {gap && cells.length > 0 && (
          <Badge tone="warning" quiet title={gap}>
            {stale ? "out of date" : "may run more"}
          </Badge>
        )}
      </th>
      {cells.length === 0 ? (
        <td colSpan={Math.max(1, columns.length)} className={gap ? undefined : "text-muted"}>
          <p className="max-sm:max-w-48">{gap ?? (reading ? "Reading pods…" : "No known add-on was found.")}</p>
        </td>
      ) : (
        columns.map(({ name, usual }) => (
          <td key={name}>
            {cells
              .filter((cell) => cell.name === name)
              .map((cell) => (
                <VersionChip key={cell.version + cell.standing} {...cell} usual={usual} />
              ))}
          </td>
        ))
      )}
    </tr>
  );
}

function VersionChip({ version, standing, note, usual }: AddonCell & Pick<AddonColumn, "usual">): ReactNode {
  const { tone, words } = STANDINGS[standing];
  const Icon = TONE_ICONS[tone];
  const isOdd = usual !== null && version !== null && version !== usual;
  return (
    <p
      data-tone={tone}
      title={isOdd ? `${note} Most clusters run ${usual}.` : note}
      className={clsx(
        "relative my-0.5 flex h-5 w-fit items-center gap-1 rounded px-1 font-mono text-xs",
        standing === "attention" && "bg-tone-fill/12 text-tone",
        isOdd && ODD_MARK,
      )}
    >
      <Icon size={12} aria-hidden className="text-tone" />
      {version ?? "unknown"}
      <span className="sr-only">
        , {words}
        {isOdd && ", odd version out"}
      </span>
    </p>
  );
}
