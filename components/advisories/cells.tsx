// What the tables of advisories and of exposures have in common.

import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { PageLink } from "@/components/ui/links";
import type { Tone } from "@/components/ui/tone";
import type { AdvisoryRecord } from "@/lib/core/history/exposure/schema";

export const WIDE_TABLE = "whitespace-nowrap print:whitespace-normal print:**:text-[10px]";

interface NodesLinkProps {
  advisory: AdvisoryRecord;
  text: string;
  uncompared?: boolean;
}

/** Leads to the inventory of the nodes that an advisory affects, or of those that cannot be compared with it. */
export function NodesLink({ advisory: { id, openNodes, notCompared }, text, uncompared }: NodesLinkProps): ReactNode {
  if ((uncompared ? notCompared : openNodes) === 0) return text;
  const query = { where: `advisory=${id}`, uncompared: uncompared ? "1" : null };
  return (
    <PageLink to="/" query={query} title="Show them in the inventory" className="count-link">
      {text}
    </PageLink>
  );
}

export function withTone(text: string, tone: Tone | undefined): ReactNode {
  if (!tone) return text;
  return (
    <Badge tone={tone} quiet>
      {text}
    </Badge>
  );
}
