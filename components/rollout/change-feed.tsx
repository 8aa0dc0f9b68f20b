import type { ReactNode } from "react";
import { formatClock } from "@/components/ui/format";
import { Panel, Scroller } from "@/components/ui/panel";
import type { Tone } from "@/components/ui/tone";
import { MOST_CHANGES } from "@/lib/core/rollout/keys";
import type { NodeEvent } from "@/lib/core/rollout/log";

const TONES: Record<NodeEvent["kind"], Tone> = {
  joined: "info",
  version: "info",
  left: "neutral",
  cordoned: "warning",
  "not-ready": "bad",
  uncordoned: "good",
  ready: "good",
};

export function ChangeFeed({ changes }: { changes: readonly NodeEvent[] }): ReactNode {
  return (
    <Panel title="Changes" aside={changes.length >= MOST_CHANGES && `the last ${MOST_CHANGES}`}>
      {changes.length === 0 ? (
        <p className="text-muted">
          None since the server started. Nodes that join, leave, change version or are cordoned show here as it happens.
        </p>
      ) : (
        <Scroller label="Feed of changes" className="max-h-80">
          <ol className="text-xs">
            {changes.map(({ id, at, node, kind, text }) => (
              <li key={id} data-tone={TONES[kind]} className="flex gap-3 border-t py-1.5">
                <time className="shrink-0 text-muted tabular-nums">{formatClock(at)}</time>
                <span className="min-w-0 wrap-anywhere">
                  {node ?? "The control plane"} <span className="font-medium text-tone">{text}</span>
                </span>
              </li>
            ))}
          </ol>
        </Scroller>
      )}
    </Panel>
  );
}
