import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { useFleet } from "@/components/data/fleet";
import { useUrl } from "@/components/data/url-state";
import { SortHeading } from "@/components/ui/table";
import { plural } from "@/lib/core/common/text";
import type { InventoryScreen } from "@/lib/server/screens/inventory-screen";
import { ClearLink } from "./active-filters";
import { ROWS_ID } from "./skip-link";
import { ColumnSizer } from "./table-cells";
import { headingOf, TABLE_COLUMNS } from "./table-columns";
import { GroupRow, LoadingRow, NodeRow, ROW_PX } from "./table-rows";
import { useChangeView } from "./view";
import { criteriaOf, groupKeyOf } from "./view-url";

/**
 * The server sends this many lines around those in view, enough to fill the table at its tallest. The window moves in
 * steps.
 */
export const WINDOW_LINES = 110;
const WINDOW_STEP = 20;
const HEADING = "sticky top-0 border-b bg-surface px-1.5 py-0 text-left font-normal";

interface NodeTableProps {
  data: InventoryScreen;
  /** The rows are for earlier filters than those in the URL. */
  outdated: boolean;
  columns: readonly string[];
  onOffset(offset: number): void;
}

export function NodeTable({ data, outdated, columns: chosen, onOffset }: NodeTableProps): ReactNode {
  const { lines, profiles, offset, lineCount, summary } = data;
  const url = useUrl();
  const { labelOf, scope } = useFleet();
  const change = useChangeView();
  const scroller = useRef<HTMLDivElement>(null);
  const columns = useMemo(() => TABLE_COLUMNS.filter((key) => chosen.includes(key)), [chosen]);
  const virtualizer = useVirtualizer({
    count: lineCount,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 8,
    useFlushSync: false,
  });
  const items = virtualizer.getVirtualItems();

  const wanted = Math.max(0, (Math.floor((items[0]?.index ?? 0) / WINDOW_STEP) - 1) * WINDOW_STEP);
  useEffect(() => onOffset(wanted), [wanted, onOffset]);

  // Scroll to the top when the filters, grouping or order change, but not on a live update or when a link only adds the
  // clusters' names.
  const groupKey = groupKeyOf(url);

  const arrangement = `${criteriaOf(url, { clusters: false })} ${groupKey} ${url.get("sort")}`;
  const arranged = useRef(arrangement);
  useEffect(() => {
    if (arranged.current !== arrangement) scroller.current?.scrollTo({ top: 0 });
    arranged.current = arrangement;
  }, [arrangement]);

  const showCluster =
    scope.length > 1 && groupKey !== "poolOrRole" && groupKey !== "cluster" && !chosen.includes("cluster");
  const longestLabel = scope.reduce((longest, { label }) => (label.length > longest.length ? label : longest), "");
  const spacer = (height: number): ReactNode => height > 0 && <tr aria-hidden style={{ height }} />;
  return (
    <div
      ref={scroller}
      data-testid="table-scroller"
      className="card relative isolate max-h-[min(100dvh-5.5rem,1750px)] scroll-pt-9 overflow-auto [overflow-anchor:none] [scrollbar-width:thin]"
    >
      <table
        aria-label="Nodes"
        aria-rowcount={lineCount + 1}
        aria-busy={outdated}
        className="w-full border-separate border-spacing-0 text-[13px] whitespace-nowrap"
      >
        <thead>
          <tr aria-rowindex={1}>
            {/* The names get what room the other columns leave, up to this share. */}
            <SortHeading
              by="name"
              label="Name"
              onSort={change}
              className={`${HEADING} left-0 z-[3] w-[22%] [&>button]:pl-1.5`}
            >
              <div className="w-52 xl:w-38" />
            </SortHeading>
            {columns.map((key) => (
              <SortHeading key={key} by={key} label={headingOf(key)} onSort={change} className={`${HEADING} z-[2]`}>
                <ColumnSizer column={key} longest={key === "cluster" ? longestLabel : (summary.longest[key] ?? "")} />
              </SortHeading>
            ))}
          </tr>
        </thead>
        <tbody id={ROWS_ID} className={clsx(outdated && "outdated")}>
          {spacer(items[0]?.start ?? 0)}
          {items.map(({ index }) => {
            const line = lines[index - offset];
            const shared = { columns, rowIndex: index + 2 };
            if (line?.type === "group") {
              return (
                <GroupRow
                  key={`group ${line.id}`}
                  line={line}
                  title={groupKey === "cluster" ? labelOf(line.value) : line.label}
                  clusterLabel={labelOf(line.cluster ?? "")}
                  {...shared}
                />
              );
            }
            const profile = line && profiles[line.profile];
            if (!profile) return <LoadingRow key={index} span={columns.length + 1} />;
            return (
              <NodeRow
                key={JSON.stringify([profile.group, profile.cluster, line.name])}
                name={line.name}
                profile={profile}
                clusterLabel={labelOf(profile.cluster)}
                selected={url.get("node") === line.name && url.get("nodeCluster") === profile.cluster}
                indented={groupKey !== null}
                showCluster={showCluster}
                {...shared}
              />
            );
          })}
          {spacer(virtualizer.getTotalSize() - (items.at(-1)?.end ?? 0))}
        </tbody>
      </table>
      {lineCount === 0 && (
        <p className={clsx("sticky left-0 p-10 text-center text-muted", outdated && "outdated")}>
          None of the {plural(summary.total, "node")} {summary.uncompared > 0 ? "is known to match" : "matches"}.{" "}
          <ClearLink>Clear the filters</ClearLink>
        </p>
      )}
    </div>
  );
}
