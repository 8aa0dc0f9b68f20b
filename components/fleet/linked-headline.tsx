import type { MouseEvent, ReactNode } from "react";
import { changeUrl, useUrl, withChanges } from "@/components/data/url-state";
import type { FleetRow } from "@/lib/core/assess/fleet-schema";
import { unique } from "@/lib/core/common/collections";
import { concernsOf } from "@/lib/core/report/fleet-wording";

/** The headline's text, in which each count is a link to exactly its clusters. */
export function LinkedHeadline({ text, rows }: { text: string; rows: readonly FleetRow[] }): ReactNode {
  const parts: ReactNode[] = [];
  let done = 0;
  for (const { id, text: phrase } of concernsOf(rows)) {
    const start = text.indexOf(phrase, done);
    parts.push(text.slice(done, start), <ConcernLink key={id} id={id} phrase={phrase} />);
    done = start + phrase.length;
  }
  return [...parts, text.slice(done)];
}

function ConcernLink({ id, phrase }: { id: string; phrase: string }): ReactNode {
  const url = useUrl();
  // The count is of the filtered rows, so its link adds to the current filters instead of replacing them.
  const changes = { only: unique([...url.getAll("only"), id]) };
  const href = `?${withChanges(url, changes)}`;
  const follow = (event: MouseEvent): void => {
    if (event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    changeUrl(changes);
  };
  return (
    <a href={href} onClick={follow} className="count-link print:no-underline">
      {phrase}
    </a>
  );
}
