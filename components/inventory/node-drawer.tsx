import { X } from "lucide-react";
import { Dialog } from "radix-ui";
import { isValidElement, type ReactNode, useState } from "react";
import { useScreenData } from "@/components/data/api";
import { useFleet } from "@/components/data/fleet";
import { queryOf, useUrl } from "@/components/data/url-state";
import { ADVISORIES_PATH } from "@/components/history/history-views";
import { NodeTimeline } from "@/components/history/node-timeline";
import { Badge } from "@/components/ui/badge";
import { ExternalLink, PageLink } from "@/components/ui/links";
import { ProblemNotice } from "@/components/ui/notice";
import { SEVERITY_TONES } from "@/components/ui/tone";
import type { AdvisoryDetail } from "@/lib/core/addons/node-advisories";
import { formatInstant } from "@/lib/core/history/time";
import type { NodeRecord } from "@/lib/core/inventory/schema";
import type { NodeDetail } from "@/lib/server/screens/node-detail";
import { closeDrawer } from "./drawer-url";
import { SkewBadge } from "./table-cells";

const KUBE_PROXY_ORIGINS: Record<NodeRecord["kubeProxy"]["source"], string> = {
  pod: "from the image of its pod",
  embedded: "built into k3s",
  "node-info": "unverified: the node only repeats its kubelet's version, so this is not judged",
  none: "none runs on this node",
  unknown: "unknown: the pods of kube-system were not read",
};

/** Not modal, so that a click on another row shows that node. */
export function NodeDrawer({ cluster, name }: { cluster: string; name: string }): ReactNode {
  const { labelOf, scope } = useFleet();
  const at = useUrl().get("at");
  const then = at && scope.find((each) => each.name === cluster)?.observedAt;
  const [opener] = useState(() => document.activeElement);
  const { data, error, isPrevious } = useScreenData("node", queryOf({ cluster, name, at }));
  const timeline = useScreenData("timeline", queryOf({ cluster, name }));
  const past = timeline.data && !timeline.isPrevious && (
    <Section title="Timeline">
      <NodeTimeline {...timeline.data} />
    </Section>
  );
  return (
    <Dialog.Root open modal={false} onOpenChange={closeDrawer}>
      <Dialog.Content
        onInteractOutside={(event) => event.preventDefault()}
        onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus({ preventScroll: true })}
        className="fixed inset-y-0 right-0 z-40 flex w-full max-w-lg flex-col gap-5 overflow-auto border-l bg-surface p-5 shadow-2xl outline-none"
      >
        <div className="flex items-start justify-between gap-3">
          <div className="min-w-0 wrap-anywhere">
            <Dialog.Title className="text-base font-semibold">{name}</Dialog.Title>
            <Dialog.Description className="text-muted">
              {labelOf(cluster)}
              {then && `, as it was at ${formatInstant(then)}`}
            </Dialog.Description>
          </div>
          <Dialog.Close aria-label="Close" className="control button px-2">
            <X size={14} aria-hidden />
          </Dialog.Close>
        </div>
        <ProblemNotice tone="warning" problem={error} />
        {data && !isPrevious ? <Detail detail={data} timeline={past} /> : error && past}
      </Dialog.Content>
    </Dialog.Root>
  );
}

function Detail({ detail, timeline }: { detail: NodeDetail; timeline: ReactNode }): ReactNode {
  const { node, findings, patchLag, advisories, advisoryCaveat } = detail;
  const { kubeProxy, nodeInfo, labels, taints } = node;
  const origin = KUBE_PROXY_ORIGINS[kubeProxy.source];
  return (
    <>
      <Section title="Findings">
        {findings.length === 0 && (
          <p className="text-muted">
            {node.virtual ? "A virtual node's versions are synthetic, and are not judged." : "None."}
          </p>
        )}
        {findings.map(({ rule, title, severity, message, fix, source, waived }) => (
          <div key={rule + message} className="grid gap-1 rounded-md border p-2.5 text-[13px] wrap-anywhere">
            <p className="flex items-center gap-2">
              <Badge tone={waived ? "neutral" : SEVERITY_TONES[severity]}>{waived ? "waived" : severity}</Badge>
              <span className="flex-1 font-semibold">{title}</span>
              <ExternalLink href={source} className="link font-mono text-xs">
                {rule}
              </ExternalLink>
            </p>
            <p>{message}</p>
            <p className="text-muted">{waived ?? fix}</p>
          </div>
        ))}
      </Section>
      <Pairs
        title="Node"
        pairs={{
          skew: <SkewBadge skew={node.skew} virtual={node.virtual} />,
          status: node.status,
          kubelet: `${node.kubelet.raw}${patchLag ? ` (${patchLag})` : ""}`,
          "kube-proxy": kubeProxy.raw ? `${kubeProxy.raw} (${origin})` : origin,
          pool: node.pool,
          roles: node.roles.join(", "),
          zone: node.zone,
          "instance type": node.instanceType,
          "node image": node.nodeImage,
          created: node.createdAt,
        }}
      />
      {timeline}
      {!node.virtual && (
        <Section title="Advisories">
          {advisories.length === 0 && <p>No advisory that Skewboard knows affects it.</p>}
          <ul aria-label="Below the upstream fix" className="divide-y empty:hidden">
            {advisories.map((advisory) => (
              <Advisory key={advisory.id} {...advisory} />
            ))}
          </ul>
          <p className="text-xs text-muted">
            {advisoryCaveat} <PageLink to={ADVISORIES_PATH}>See the deadlines</PageLink>
          </p>
        </Section>
      )}
      <Pairs title="NodeSystemInfo" pairs={nodeInfo} />
      <Tags
        title="Taints"
        tags={taints.map(({ key, value, effect }) => `${key}${value ? `=${value}` : ""}:${effect}`)}
      />
      <Tags
        title="Labels"
        tags={Object.entries(labels)
          .map(([key, value]) => `${key}=${value}`)
          .sort()}
      />
    </>
  );
}

function Advisory({ id, url, rating, verified, summary, fixedIn }: AdvisoryDetail): ReactNode {
  return (
    <li className="py-1.5 wrap-anywhere first:pt-0">
      <p className="flex flex-wrap items-center gap-x-2 text-xs">
        <span className="font-mono">{url ? <ExternalLink href={url}>{id}</ExternalLink> : id}</span>
        <Badge tone={verified && (rating === "critical" || rating === "high") ? "warning" : "info"} quiet>
          {verified ? rating : `${rating}, unverified`}
        </Badge>
        {fixedIn && <span className="ml-auto text-muted">fixed in {fixedIn}</span>}
      </p>
      {summary}.
    </li>
  );
}

function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="grid gap-2 text-[13px]">
      <h3 className="font-semibold">{title}</h3>
      {children}
    </div>
  );
}

function Pairs({ title, pairs }: { title: string; pairs: Record<string, unknown> }): ReactNode {
  return (
    <Section title={title}>
      <dl className="text-xs">
        {Object.entries(pairs).map(([key, value]) => (
          <div key={key} className="grid grid-cols-[9.5rem_1fr] items-baseline gap-2 border-t py-1.5 wrap-anywhere">
            <dt className="text-muted">{key}</dt>
            <dd className="font-mono">
              {isValidElement(value) || typeof value === "string" || value === null
                ? value || "–"
                : JSON.stringify(value)}
            </dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}

function Tags({ title, tags }: { title: string; tags: readonly string[] }): ReactNode {
  return (
    <Section title={title}>
      {tags.length === 0 ? (
        <p className="text-muted">None.</p>
      ) : (
        <ul className="flex flex-wrap gap-1 font-mono text-xs">
          {tags.map((tag) => (
            <li key={tag} className="rounded bg-raised px-1.5 py-0.5 wrap-anywhere">
              {tag}
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
