import clsx from "clsx";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { withChanges } from "@/components/data/url-state";

interface ExportProps {
  route: string;
  /** Null while there is nothing to export. */
  query: URLSearchParams | null;
  /** Some cluster has no data. The route refuses that unless it is told to go on. */
  partial?: boolean;
}

export function CsvLink({ route, query, partial }: ExportProps): ReactNode {
  const href = query ? `${route}?${withChanges(query, { bom: "1", partial: partial ? "1" : null })}` : undefined;
  return (
    <a href={href} download className={clsx("control primary", !href && "cursor-not-allowed opacity-50")}>
      <Download size={14} aria-hidden />
      {partial ? "Export partial CSV" : "Export CSV"}
    </a>
  );
}

/** For a route that takes a `format`. */
export function MarkdownAndCsvLinks({ route, query, partial }: ExportProps & { query: URLSearchParams }): ReactNode {
  return (
    <>
      <a href={`${route}?${query}&format=markdown`} download className="control button">
        <Download size={14} aria-hidden />
        Markdown
      </a>
      <CsvLink route={route} query={withChanges(query, { format: "csv" })} partial={partial} />
    </>
  );
}
