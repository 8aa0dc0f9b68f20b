import { type ReactNode, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Commands } from "@/components/ui/commands";
import { ExternalLink, PageLink } from "@/components/ui/links";
import { WholeDates } from "@/components/ui/text";
import type { FindingRecord } from "@/lib/core/assess/schema";
import { messageWithSubject, reachOfFinding, waiverText } from "@/lib/core/report/wording";
import type { ReadinessScreen } from "@/lib/server/screens/readiness-screen";

export interface FindingContext {
  cluster: string;
  /** An import's name is private, and will not last, so its waivers name no cluster. */
  isImport: boolean;
  today: string;
  /** The link to each finding's nodes, by the finding's id. */
  links: ReadinessScreen["links"];
}

interface FindingItemProps {
  finding: FindingRecord;
  context: FindingContext;
  /** Leaves out the fix, for a finding that the plan clears. */
  brief: boolean;
}

export function FindingItem({ finding, context, brief }: FindingItemProps): ReactNode {
  const { id, rule, fix, source, owners } = finding;
  const { cluster, isImport, today, links } = context;
  const link = links[id];
  const [waiving, setWaiving] = useState(false);
  return (
    <li className="break-inside-avoid leading-5">
      <p className="inline">
        {finding.new && <Badge tone="bad">new</Badge>} <WholeDates text={messageWithSubject(finding)} />{" "}
        {!brief && (
          <span className="block text-muted">
            <span className="font-medium text-ink">Fix:</span> {fix}
          </span>
        )}
      </p>
      <p className="inline-flex flex-wrap items-center gap-x-3 text-xs leading-6 text-muted">
        {owners.length > 0 && <span className="font-medium text-ink">Owner: {owners.join(", ")}</span>}
        {link && (
          <PageLink to="/" query={{ cluster, [link.key]: link.values }} className="link font-medium">
            {reachOfFinding(finding)}
          </PageLink>
        )}
        <ExternalLink href={source} title="The rule's source" className="count-link font-mono">
          {rule}
        </ExternalLink>
        <Button look="link" aria-expanded={waiving} onClick={() => setWaiving(!waiving)}>
          Waive
        </Button>
      </p>
      {waiving && (
        <div className="space-y-1.5 text-xs print:hidden">
          <p className="text-muted">
            Add this under <code>waivers:</code> in <code>skewboard.yaml</code>, which starts with{" "}
            <code>version: 1</code>, and give the reason. The file goes in the folder where Skewboard starts, or where{" "}
            <code>--config</code> points; with the Helm chart, it is the value <code>settings</code>. Then restart
            Skewboard.
          </p>
          <Commands lines={waiverText(finding, isImport ? null : cluster, today)} label={`the waiver of ${rule}`} />
        </div>
      )}
    </li>
  );
}
