import type { ReactNode } from "react";
import { changeUrl, useUrl } from "@/components/data/url-state";
import { Badge } from "@/components/ui/badge";
import { VERDICT_TONES } from "@/components/ui/tone";
import type { Verdict } from "@/lib/core/assess/schema";
import type { ReadinessScreen } from "@/lib/server/screens/readiness-screen";

/** The first target is the control plane's own minor. While the page is `outdated`, no target is shown as ready. */
export function TargetPicker({ screen, outdated }: { screen: ReadinessScreen; outdated: boolean }): ReactNode {
  const { targets, readiness } = screen;
  const asked = useUrl().get("target");
  const chosen = targets.some(({ target }) => target === asked) ? asked : readiness.target;
  const shown = (verdict: Verdict): Verdict => (outdated && verdict === "ready" ? "unknown" : verdict);
  if (targets.length === 0) return null;
  return (
    <fieldset
      aria-label="Target"
      className="grid grid-cols-[repeat(auto-fill,minmax(10.5rem,1fr))] gap-2 sm:grid-cols-[repeat(auto-fill,12.25rem)] print:hidden"
    >
      {targets.map(({ target, verdict, supportEnd, supportEnded }, index) => (
        <label
          key={target}
          className="card relative grid gap-0.5 px-3 py-2 outline-offset-2 outline-accent hover:border-edge has-checked:border-accent has-checked:ring-1 has-checked:ring-accent has-focus-visible:outline-2"
        >
          <input
            type="radio"
            name="target"
            checked={target === chosen}
            onChange={() => changeUrl({ target })}
            className="cover"
          />
          <span className="flex items-center gap-1.5">
            <span className="font-mono text-base font-semibold wrap-anywhere">{target}</span>{" "}
            <span className="flex-1 text-xs text-muted">{index === 0 && "now"}</span>{" "}
            <Badge tone={VERDICT_TONES[shown(verdict)]}>{shown(verdict)}</Badge>
          </span>
          <span className="text-[11px] whitespace-nowrap text-muted sm:text-xs">
            {supportEnd ? `Support ${supportEnded ? "ended" : "ends"} ${supportEnd}` : "No support date known"}
          </span>
        </label>
      ))}
    </fieldset>
  );
}
