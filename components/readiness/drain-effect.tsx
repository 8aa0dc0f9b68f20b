import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { DrainEffect as Effect, Headroom } from "@/lib/core/rehearsal/effect";
import {
  headroomCaption,
  headroomWords,
  movedSentence,
  outageSentence,
  shownHeadroom,
} from "@/lib/core/report/drain-effect";

const RESOURCE_TITLES: Record<Headroom["resource"], string> = { cpu: "CPU", memory: "Memory" };

/** What a node step does to the pods, and how full its pool is while one node is out. */
export function DrainEffect({ effect }: { effect: Effect }): ReactNode {
  const outage = outageSentence(effect);
  const bars = shownHeadroom(effect);
  return (
    <div className="space-y-1 text-xs text-muted">
      <p>
        {movedSentence(effect)}{" "}
        {outage && (
          <span data-tone="warning" className="text-tone">
            {outage}
          </span>
        )}{" "}
        {bars.length > 0 && `${headroomCaption(effect)}:`}
      </p>
      {bars.length > 0 && (
        <div className="grid grid-cols-[max-content_minmax(3rem,12rem)_max-content] items-center justify-start gap-x-2">
          {bars.map((headroom) => (
            <HeadroomBar key={headroom.resource} headroom={headroom} />
          ))}
        </div>
      )}
    </div>
  );
}

/**
 * The bar is the whole pool. Its hatched end is the node that is being drained, and the requests should not reach into
 * it.
 */
function HeadroomBar({ headroom }: { headroom: Headroom }): ReactNode {
  const { resource, requested, available, availableDuringDrain } = headroom;
  const fits = requested <= availableDuringDrain;
  const percent = (amount: number): string => `${(100 * amount) / Math.max(available, requested)}%`;
  const words = headroomWords(headroom);
  return (
    <>
      <span>{RESOURCE_TITLES[resource]}</span>
      <span
        role="img"
        aria-label={`${RESOURCE_TITLES[resource]}: ${words}`}
        data-tone={fits ? "info" : "warning"}
        className="relative h-2.5 overflow-hidden rounded-sm bg-line [print-color-adjust:exact]"
      >
        <span className="absolute inset-y-0 left-0 min-w-0.5 bg-tone-fill" style={{ width: percent(requested) }} />
        {availableDuringDrain < available && (
          <span
            title="The node that is out"
            className="absolute inset-y-0 right-0 min-w-1 border-l border-ink bg-[repeating-linear-gradient(135deg,var(--muted)_0_1px,transparent_1px_4px)]"
            style={{ width: percent(Math.max(available, requested) - availableDuringDrain) }}
          />
        )}
      </span>
      {fits ? (
        <span className="leading-5">{words}</span>
      ) : (
        <Badge tone="warning" quiet>
          {words}
        </Badge>
      )}
    </>
  );
}
