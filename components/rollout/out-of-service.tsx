import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { FirstFew } from "@/components/ui/first-few";
import { PageLink } from "@/components/ui/links";
import { Panel } from "@/components/ui/panel";
import { plural } from "@/lib/core/common/text";
import { statePhrase } from "@/lib/core/report/verification";
import { STUCK_AFTER_MINUTES } from "@/lib/core/rollout/keys";
import type { RolloutScreen } from "@/lib/server/screens/rollout-screen";

const MOST_NODES = 6;

export function OutOfService({ screen: { verification, now } }: { screen: RolloutScreen }): ReactNode {
  const { cluster, outOfService } = verification;
  if (outOfService.length === 0) return null;
  const stuck = outOfService.filter((node) => node.stuck).length;
  const aside = stuck > 0 ? `${plural(stuck, "node")} for over ${STUCK_AFTER_MINUTES} minutes` : null;
  return (
    <Panel title="Nodes out of service" aside={aside}>
      <ul>
        <FirstFew most={MOST_NODES}>
          {outOfService.map((node) => (
            <li key={node.name} className="grid gap-x-5 gap-y-0.5 border-t py-1.5 wrap-anywhere md:grid-cols-[2fr_3fr]">
              <div>
                <PageLink to="/" query={{ cluster, node: node.name }}>
                  {node.name}
                </PageLink>{" "}
                {node.stuck && <Badge tone="warning">Stuck</Badge>}
                <div className="text-xs text-muted">
                  {node.pool}, {statePhrase(node, now)}
                </div>
              </div>
              <p>{node.reasons.join(" ")}</p>
            </li>
          ))}
        </FirstFew>
      </ul>
    </Panel>
  );
}
