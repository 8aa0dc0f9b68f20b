import Link from "next/link";
import type { ReactNode } from "react";
import { hrefOf } from "@/components/data/url-state";
import { Badge } from "@/components/ui/badge";
import { Panel } from "@/components/ui/panel";
import { plural } from "@/lib/core/common/text";
import { statePhrase } from "@/lib/core/report/verification";
import { STUCK_AFTER_MINUTES } from "@/lib/core/rollout/keys";
import type { Verification } from "@/lib/core/rollout/verification";
import { FirstFew } from "./first-few";

const MOST_NODES = 6;

export function OutOfService({
  verification: { cluster, outOfService },
  now,
}: {
  verification: Verification;
  now: number;
}): ReactNode {
  if (outOfService.length === 0) return null;
  const stuck = outOfService.filter((node) => node.stuck).length;
  return (
    <Panel
      title="Nodes out of service"
      aside={
        stuck > 0 && (
          <span className="caption">
            {plural(stuck, "node")} for over {STUCK_AFTER_MINUTES} minutes
          </span>
        )
      }
    >
      <ul className="text-[13px]">
        <FirstFew items={outOfService} most={MOST_NODES}>
          {(node) => (
            <li key={node.name} className="grid gap-x-5 gap-y-0.5 border-t py-1.5 wrap-anywhere md:grid-cols-5">
              <div className="md:col-span-2">
                <Link prefetch={false} href={hrefOf("/", { cluster, node: node.name })} className="link">
                  {node.name}
                </Link>{" "}
                {node.stuck && <Badge tone="warning">Stuck</Badge>}
                <div className="text-xs text-muted">
                  {node.pool}, {statePhrase(node, now)}
                </div>
              </div>
              <div className="md:col-span-3">
                {node.reasons.map((reason) => (
                  <p key={reason}>{reason}</p>
                ))}
              </div>
            </li>
          )}
        </FirstFew>
      </ul>
    </Panel>
  );
}
