import { Download } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { changeUrl, currentUrl, toggled, useUrl } from "@/components/data/url-state";
import { Button, Chip } from "@/components/ui/button";
import { ReportButtons, saveFile } from "@/components/ui/downloads";
import { optionsOf, UrlSelect } from "@/components/ui/fields";
import type { FleetRow } from "@/lib/core/assess/fleet-schema";
import { ownersIn } from "@/lib/core/assess/for-owner";
import { unique } from "@/lib/core/common/collections";
import { formatNumber, plural } from "@/lib/core/common/text";
import { fleetReport, toFleetCsv } from "@/lib/core/report/fleet-exports";
import { chosenConcerns, fleetFileName } from "@/lib/core/report/fleet-view";
import { viewOf } from "./arrange";
import { HEADINGS } from "./cluster-row";
import { ConnectButton } from "./connect";

interface ToolbarProps {
  rows: readonly FleetRow[];
  /** The filtered rows, which are also the ones that are exported. */
  shown: readonly FleetRow[];
  today: string;
  outdated: boolean;
}

export function FleetToolbar({ rows, shown, today, outdated }: ToolbarProps): ReactNode {
  const url = useUrl();
  const view = viewOf(url);
  const owners = ownersIn([...rows, { owners: view.owner ? [view.owner] : [] }]);
  const fileName = fleetFileName(view);
  const tagNames = unique(rows.flatMap(({ tags }) => Object.keys(tags))).sort();
  const idle = rows.filter(({ state }) => state === "idle").length;
  const chip = (name: string, value: string, text: string): ReactNode => (
    <Chip key={value} text={text} onRemove={() => changeUrl({ [name]: toggled(currentUrl().getAll(name), value) })} />
  );
  const saveCsv = (): void => saveFile(`${fileName}.csv`, "text/csv", `\ufeff${toFleetCsv(shown, view)}`);
  return (
    <div className="flex flex-wrap items-center gap-2 text-[13px] print:hidden">
      <SearchBox text={url.get("q") ?? ""} />
      {/* This menu replaces sorting by the table's headings, which a narrow screen does not show. */}
      <UrlSelect
        label="Sort by"
        options={{ "": "Urgency", ...HEADINGS }}
        name="sort"
        className="hidden narrow:inline-flex"
      />
      {owners.length > 0 && <UrlSelect label="Owner" options={{ "": "All", ...optionsOf(owners) }} name="owner" />}
      {tagNames.length > 0 && (
        <UrlSelect label="Group by tag" options={{ "": "None", ...optionsOf(tagNames) }} name="groupBy" />
      )}
      {chosenConcerns(view).map(([id, { words }]) => chip("only", id, words))}
      {url.getAll("tag").map((tag) => chip("tag", tag, tag))}
      <span role="status" className="mr-auto text-muted">
        {shown.length < rows.length && `${formatNumber(shown.length)} of ${plural(rows.length, "cluster")}`}
      </span>
      {idle > 1 && <ConnectButton cluster={null}>Connect all {formatNumber(idle)}</ConnectButton>}
      <div className="flex gap-2">
        <ReportButtons name={fileName} report={outdated ? null : () => fleetReport(shown, today, view)} />
        <Button look="primary" icon={Download} disabled={outdated} onClick={saveCsv}>
          Export CSV
        </Button>
      </div>
    </div>
  );
}

/**
 * The URL changes a moment after each keystroke, so the box takes its text from the URL only while nobody is typing.
 */
function SearchBox({ text }: { text: string }): ReactNode {
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (box.current && box.current !== document.activeElement) box.current.value = text;
  }, [text]);
  return (
    <input
      ref={box}
      type="search"
      aria-label="Find a cluster"
      placeholder="Find a cluster"
      defaultValue={text}
      onChange={({ target }) => changeUrl({ q: target.value || null }, "replace")}
      className="control w-full sm:w-64"
    />
  );
}
