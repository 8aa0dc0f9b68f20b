import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { Fragment, type ReactNode, useState } from "react";
import { useFleet } from "@/components/data/fleet";
import { Swatch } from "@/components/ui/badge";
import { minorLabel } from "@/components/ui/format";
import { Scroller } from "@/components/ui/panel";
import { LongName } from "@/components/ui/text";
import { SKEW_TONES, skewWords, TONE_ICONS } from "@/components/ui/tone";
import { unique } from "@/lib/core/common/collections";
import { formatNumber, plural } from "@/lib/core/common/text";
import { compareMinors, formatMinorOrNull, type Minor } from "@/lib/core/versions/kubernetes";
import type { Matrix, MatrixRow, MinorCell } from "@/lib/server/screens/matrix";
import { CountLink } from "./view";

/** One cluster's pools, or several clusters, by kubelet minor. Every bar is on the same scale. */
export function MatrixChart({ matrix: { rows, unlisted }, ofPools }: { matrix: Matrix; ofPools: boolean }): ReactNode {
  const [opened, setOpened] = useState<string | null>(null);
  const cells = rows.flatMap((row) => row.cells);
  const grid = {
    minors: unique(cells.map(({ minor }) => minor)).sort(compareMinors),
    largest: Math.max(1, ...cells.map(({ count }) => count)),
  };
  const subject = ofPools ? "Pool" : "Cluster";
  return (
    <Scroller label={`Matrix of ${subject.toLowerCase()}s and minors`} className="isolate max-h-96 md:min-h-36">
      {rows.length === 0 ? (
        <p className="text-muted">No nodes match.</p>
      ) : (
        <table className="w-full border-separate border-spacing-0 text-xs *:*:*:h-6 *:*:*:py-0">
          <thead>
            <tr className="caption *:sticky *:top-0 *:z-[1] *:bg-surface *:font-medium">
              <th className="left-0 z-[2]! w-[30%] min-w-36 text-left sm:min-w-48">{subject}</th>
              {grid.minors.map((minor) => (
                <th key={minor} className="min-w-8 px-1" style={{ width: `${60 / grid.minors.length}%` }}>
                  {minorLabel(minor)}
                </th>
              ))}
              <th className="pl-2 text-right">All</th>
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => {
              const open = opened === row.value;
              return (
                <Fragment key={row.value}>
                  <Line row={row} grid={grid} open={open} onToggle={() => setOpened(open ? null : row.value)} />
                  {open && row.members.map((member) => <Line key={member.value} row={member} grid={grid} indented />)}
                </Fragment>
              );
            })}
          </tbody>
        </table>
      )}
      {unlisted > 0 && (
        <p className="py-1 text-xs text-muted">{plural(unlisted, "more pool is", "more pools are")} in the table.</p>
      )}
    </Scroller>
  );
}

interface LineProps {
  row: MatrixRow;
  grid: { minors: readonly (Minor | null)[]; largest: number };
  indented?: boolean;
  open?: boolean;
  onToggle?(): void;
}

function Line({ row, grid, indented, open, onToggle }: LineProps): ReactNode {
  const { kind, value, window, cells, members } = row;
  const { labelOf } = useFleet();
  const name =
    kind === "controlPlane" ? `Control plane ${value || "unknown"}` : kind === "pool" ? value : labelOf(value);
  const isAllowed = (minor: Minor | null): boolean =>
    window !== null && minor !== null && minor >= window.floor && minor <= window.ceiling;
  return (
    <tr className="*:border-t">
      <th
        scope="row"
        title={name}
        className={clsx(
          "sticky left-0 max-w-0 overflow-hidden bg-surface pr-2 text-left font-normal",
          indented && "pl-4.5",
        )}
      >
        {kind === "controlPlane" ? (
          <button type="button" aria-expanded={open} onClick={onToggle} className="flex w-full items-center gap-1">
            <ChevronRight size={14} aria-hidden className={clsx("shrink-0 text-muted", open && "rotate-90")} />
            <span className="shrink-0 font-medium">{name}</span>{" "}
            <span className="truncate text-muted max-sm:sr-only">{plural(members.length, "cluster")}</span>
          </button>
        ) : (
          <LongName name={name} />
        )}
      </th>
      {grid.minors.map((minor) => (
        <td key={minor} className={clsx("px-px", isAllowed(minor) && "bg-raised")}>
          <div className="flex gap-px">
            {cells
              .filter((cell) => cell.minor === minor)
              .map((cell) => (
                <CellLink key={cell.skew} name={name} cell={cell} largest={grid.largest} />
              ))}
          </div>
        </td>
      ))}
      <td className="pl-2 text-right tabular-nums">
        <CountLink filters={row.filters} aria-label={`${name}: ${plural(row.count, "node")}`} className="count-link">
          {formatNumber(row.count)}
        </CountLink>
      </td>
    </tr>
  );
}

function CellLink({ name, cell, largest }: { name: string; cell: MinorCell; largest: number }): ReactNode {
  const { minor, skew, count, filters } = cell;
  const tone = SKEW_TONES[skew];
  const Icon = TONE_ICONS[tone];
  const label = `${name} at ${formatMinorOrNull(minor) ?? "an unknown minor"}: ${plural(count, "node")}, ${skewWords(skew)}`;
  return (
    <CountLink
      filters={filters}
      data-tone={tone}
      aria-label={label}
      title={label}
      style={{ backgroundSize: `max(2px, ${(100 * count) / largest}%) 100%` }}
      className="flex h-5 flex-1 items-center justify-center gap-1 rounded-xs bg-tone-fill/15 bg-linear-to-r from-tone-fill/45 to-tone-fill/45 bg-no-repeat px-1 font-medium tabular-nums -outline-offset-2 ring-accent ring-inset hover:bg-tone-fill/30 aria-[current]:ring-2"
    >
      {(tone === "bad" || tone === "warning") && <Icon size={11} aria-hidden className="shrink-0 text-tone" />}
      {formatNumber(count)}
    </CountLink>
  );
}

export function MatrixLegend(): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-3">
      <Swatch tone="good">current</Swatch>
      <Swatch tone="info">behind</Swatch>
      <Swatch tone="warning">at limit</Swatch>
      <Swatch tone="bad">too old or new</Swatch>
      <span className="rounded-xs bg-raised px-1.5 text-xs text-muted">within policy</span>
    </div>
  );
}
