import { Download, Printer, X } from "lucide-react";
import type { ReactNode } from "react";
import { changeUrl, toggled, useUrl } from "@/components/data/url-state";
import { saveFile } from "@/components/ui/save-file";
import type { FleetRow } from "@/lib/core/assess/fleet-schema";
import { unique } from "@/lib/core/common/collections";
import { formatNumber, plural } from "@/lib/core/common/text";
import { toFleetCsv, toFleetMarkdown } from "@/lib/core/report/fleet-exports";
import { ConnectButton } from "./connect";

interface ToolbarProps {
  rows: readonly FleetRow[];
  /** What the exports hold. */
  shown: readonly FleetRow[];
  today: string;
  outdated: boolean;
}

export function FleetToolbar({ rows, shown, today, outdated }: ToolbarProps): ReactNode {
  const url = useUrl();
  const chosen = url.getAll("tag");
  const tagNames = unique(rows.flatMap(({ tags }) => Object.keys(tags))).sort();
  const idle = rows.filter(({ state }) => state === "idle").length;
  const files = [
    ["CSV", () => saveFile("skewboard-fleet.csv", "text/csv", `\ufeff${toFleetCsv(shown)}`)],
    ["Markdown", () => saveFile("skewboard-fleet.md", "text/markdown", toFleetMarkdown(shown, today))],
  ] as const;
  return (
    <div className="flex flex-wrap items-center gap-2 text-[13px] print:hidden">
      <input
        type="search"
        aria-label="Find a cluster"
        placeholder="Find a cluster"
        defaultValue={url.get("q") ?? ""}
        onChange={({ target }) => changeUrl({ q: target.value || null }, "replace")}
        className="control w-full sm:w-64"
      />
      {tagNames.length > 0 && (
        <select
          aria-label="Group by tag"
          value={url.get("groupBy") ?? ""}
          onChange={({ target }) => changeUrl({ groupBy: target.value || null })}
          className="control"
        >
          <option value="">No groups</option>
          {tagNames.map((name) => (
            <option key={name} value={name}>
              Group by {name}
            </option>
          ))}
        </select>
      )}
      {chosen.map((tag) => (
        <button
          key={tag}
          type="button"
          aria-label={`Remove the filter ${tag}`}
          onClick={() => changeUrl({ tag: toggled("tag", tag) })}
          className="control button"
        >
          {tag}
          <X size={12} aria-hidden />
        </button>
      ))}
      <span role="status" className="mr-auto text-muted">
        {shown.length < rows.length && `${formatNumber(shown.length)} of ${plural(rows.length, "cluster")}`}
      </span>
      {idle > 1 && <ConnectButton cluster={null}>Connect all {formatNumber(idle)}</ConnectButton>}
      <button type="button" onClick={() => print()} className="control button max-sm:hidden">
        <Printer size={14} aria-hidden />
        Print
      </button>
      {files.map(([format, save]) => (
        <button
          key={format}
          type="button"
          aria-label={`Export ${format}`}
          disabled={outdated}
          onClick={save}
          className="control button"
        >
          <Download size={14} aria-hidden />
          {format}
        </button>
      ))}
    </div>
  );
}
