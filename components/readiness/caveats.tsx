import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Panel } from "@/components/ui/panel";
import { Version } from "@/components/ui/version";
import type { Readiness } from "@/lib/core/assess/schema";
import { plural } from "@/lib/core/common/text";
import { checkTitle } from "@/lib/core/report/readiness/check-titles";
import { HEADINGS, type Outline, type UncheckedGroup } from "@/lib/core/report/readiness/outline";
import { findingTitle, reachOfFinding, reachSentence, waiverSentence } from "@/lib/core/report/wording";
import { Part } from "./part";

export function Waived({ readiness: { waived } }: { readiness: Readiness }): ReactNode {
  if (waived.length === 0) return null;
  return (
    <Part name="waived">
      <ul aria-label={HEADINGS.waived} className="space-y-1.5 text-[13px]">
        {waived.map((finding) => (
          <li key={finding.id + finding.reason}>
            <span className="font-medium">{findingTitle(finding)}.</span> {finding.message}{" "}
            <span className="text-muted">
              {[reachOfFinding(finding), waiverSentence(finding)].filter(Boolean).join(" · ")}
            </span>
          </li>
        ))}
      </ul>
    </Part>
  );
}

export function NotChecked({ readiness, outline }: { readiness: Readiness; outline: Outline }): ReactNode {
  return (
    <Part name="notChecked">
      <Reasons groups={outline.notChecked} />
      <p className="text-xs text-muted">{readiness.neverChecked}</p>
    </Part>
  );
}

export function Passed({ outline: { passed, notApplicable } }: { outline: Outline }): ReactNode {
  if (passed.length + notApplicable.length === 0) return null;
  return (
    <Part name="passed">
      <ul className="gap-x-4 sm:columns-2">
        {passed.map((title) => (
          <li key={title}>
            <Badge tone="good" quiet>
              {title}
            </Badge>
          </li>
        ))}
      </ul>
      {notApplicable.length > 0 && <h3 className="caption border-t pt-2">{HEADINGS.notApplicable}</h3>}
      <Reasons groups={notApplicable} />
    </Part>
  );
}

function Reasons({ groups }: { groups: readonly UncheckedGroup[] }): ReactNode {
  if (groups.length === 0) return null;
  return (
    <ul className="space-y-1.5 text-xs">
      {groups.map(({ rules, reason, decisive }) => (
        <li key={reason}>
          {decisive && <Badge tone="confirm">needed</Badge>} {reason}{" "}
          <span title={rules.join(", ")} className="text-muted">
            {rules.length === 1 ? "Check" : "Checks"}: {rules.map((rule) => `“${checkTitle(rule)}”`).join(", ")}
          </span>
        </li>
      ))}
    </ul>
  );
}

export function LowestVersions({ readiness }: { readiness: Readiness }): ReactNode {
  const { lowest } = readiness;
  if (lowest.length === 0) return null;
  return (
    <Panel title="Lowest versions" className="break-inside-avoid text-xs">
      <p className="text-muted">The least capable node bounds what workloads can rely on. {reachSentence(readiness)}</p>
      <dl>
        {lowest.map(({ component, raw, nodes }) => (
          <div key={component + raw} className="grid grid-cols-[4rem_1fr_auto] gap-2 border-t py-1.5 last:pb-0">
            <dt className="text-muted">{component}</dt>
            <dd className="wrap-anywhere">
              <Version raw={raw} />
            </dd>
            <dd className="text-muted">{plural(nodes, "node")}</dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}
