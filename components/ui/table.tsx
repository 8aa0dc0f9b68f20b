import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { type changeUrl, useUrl } from "@/components/data/url-state";

interface TableProps<Row> extends ComponentProps<"table"> {
  /** What each column draws, by its heading. */
  columns: Readonly<Record<string, (row: Row) => ReactNode>>;
  rows: readonly Row[];
}

export function Table<Row>({ columns, rows, className, ...table }: TableProps<Row>): ReactNode {
  return (
    <table {...table} className={clsx("w-full text-left text-[13px]", className)}>
      <thead>
        <tr className="caption wrap-normal *:pr-3 *:pb-1 *:font-medium">
          {Object.keys(columns).map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the rows hold no state
          <tr key={index} className="break-inside-avoid border-t align-baseline *:py-1.5 *:pr-3 *:last:pr-0">
            {Object.entries(columns).map(([heading, draw]) => (
              <td key={heading}>{draw(row) || <span className="text-muted">–</span>}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface SortHeadingProps extends ComponentProps<"th"> {
  by: string;
  label: string;
  onSort: typeof changeUrl;
}

/** A column's heading that sets the URL's `sort`. Clicks go from ascending to descending, and back to the default. */
export function SortHeading({ by, label, onSort, children, ...heading }: SortHeadingProps): ReactNode {
  const sort = useUrl().get("sort");
  const direction = sort === by ? "ascending" : sort === `-${by}` ? "descending" : undefined;
  const Arrow = direction === "ascending" ? ArrowUp : ArrowDown;
  const next = { ascending: `-${by}`, descending: null, none: by }[direction ?? "none"];
  return (
    <th scope="col" aria-sort={direction} {...heading}>
      <button
        type="button"
        onClick={() => onSort({ sort: next }, "replace")}
        className="caption flex min-h-8 items-center gap-1 text-left hover:text-ink"
      >
        {label}
        {direction && <Arrow size={12} aria-hidden />}
      </button>
      {children}
    </th>
  );
}
