import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { memo, type ReactNode } from "react";
import { currentUrl } from "@/components/data/url-state";
import { LongName } from "@/components/ui/text";
import { formatNumber, plural } from "@/lib/core/common/text";
import type { FixedKey } from "@/lib/core/inventory/key-names";
import type { GroupLine, ProfileCells } from "@/lib/server/screens/table-lines";
import { openDrawer } from "./drawer-url";
import { Cells, Remark } from "./table-cells";
import { focusResult, useChangeView, ViewLink } from "./view";
import { narrowedTo } from "./view-url";

export const ROW_PX = 38;
const CELLS = "cursor-pointer *:border-b *:px-1.5 *:py-0 *:text-left *:font-normal";
/** Names stay in view while the other columns scroll sideways, so their background must be solid. */
const NAME_CELL = "sticky left-0 z-[1] bg-inherit";

interface RowProps {
  columns: readonly FixedKey[];
  rowIndex: number;
  clusterLabel: string;
}

// The whole row is clickable. Its button exists for the keyboard, and the button's click bubbles up to the row.

export const GroupRow = memo(function GroupRow({
  line,
  title,
  columns,
  rowIndex,
  clusterLabel,
}: RowProps & { line: GroupLine; title: string }): ReactNode {
  const change = useChangeView();
  const toggle = (): void => {
    const [from, to] = line.open ? ["open", "closed"] : ["closed", "open"];
    const without = (name: string): string[] =>
      currentUrl()
        .getAll(name)
        .filter((id) => id !== line.id);
    change({ [from]: without(from), [to]: [...without(to), line.id] }, "replace");
  };
  return (
    <tr
      aria-rowindex={rowIndex}
      style={{ height: ROW_PX }}
      onClick={toggle}
      className={clsx(CELLS, line.open ? "bg-raised" : "bg-surface hover:bg-raised")}
    >
      <th scope="row" className={NAME_CELL}>
        <div className="flex w-0 min-w-full items-center gap-1.5">
          <button
            type="button"
            aria-expanded={line.open}
            aria-label={[title, clusterLabel].filter(Boolean).join(" in ")}
            title={title}
            className="flex h-8 min-w-0 flex-1 items-center gap-1 pl-1 text-left -outline-offset-2"
          >
            <ChevronRight size={14} aria-hidden className={clsx("shrink-0 text-muted", line.open && "rotate-90")} />
            <span className="min-w-0 flex-1 leading-4 font-semibold">
              <LongName name={title} />
              <Remark>{clusterLabel}</Remark>
            </span>
          </button>{" "}
          <ViewLink
            changes={narrowedTo(line.filters)}
            onClick={focusResult}
            aria-label={`Show only the ${plural(line.count, "node")} of ${title}`}
            className="rounded-full bg-line px-2 text-[11px] leading-5 font-medium tabular-nums hover:bg-accent/25"
          >
            {formatNumber(line.count)}
          </ViewLink>
        </div>
      </th>
      <Cells columns={columns} cells={line.cells} />
    </tr>
  );
});

interface NodeRowProps extends RowProps {
  name: string;
  profile: ProfileCells;
  selected: boolean;
  indented: boolean;
  showCluster: boolean;
}

export const NodeRow = memo(function NodeRow({
  name,
  profile: { cluster, cells },
  columns,
  rowIndex,
  clusterLabel,
  selected,
  indented,
  showCluster,
}: NodeRowProps): ReactNode {
  const change = useChangeView();
  return (
    <tr
      aria-rowindex={rowIndex}
      aria-current={selected || undefined}
      style={{ height: ROW_PX }}
      onClick={() => openDrawer(change, name, cluster)}
      className={clsx(CELLS, selected ? "bg-selected" : "bg-surface hover:bg-raised")}
    >
      <th scope="row" className={NAME_CELL}>
        <button
          type="button"
          title={name}
          aria-label={showCluster ? `${name} in ${clusterLabel}` : name}
          className={clsx(
            "block h-8 w-0 min-w-full text-left leading-4 -outline-offset-2",
            indented ? "pl-5.5" : "pl-1.5",
          )}
        >
          <LongName name={name} />
          {showCluster && <Remark>{clusterLabel}</Remark>}
        </button>
      </th>
      <Cells columns={columns} cells={{ ...cells, cluster: { value: cluster, text: clusterLabel } }} />
    </tr>
  );
});

export function LoadingRow({ span }: { span: number }): ReactNode {
  return (
    <tr aria-hidden style={{ height: ROW_PX }}>
      <td colSpan={span} className="border-b px-3">
        <div className="h-2.5 rounded bg-raised" />
      </td>
    </tr>
  );
}
