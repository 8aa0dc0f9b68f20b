import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { useFleet } from "@/components/data/fleet";
import { PageLink } from "@/components/ui/links";
import { plural } from "@/lib/core/common/text";
import type { Change } from "@/lib/core/diff/schema";
import { fieldInWords } from "@/lib/core/history/node-fields";
import { formatInstant } from "@/lib/core/history/time";
import { subjectOf } from "@/lib/core/report/changes";
import type { ChangesScreen, PoolChanges } from "@/lib/server/screens/changes-screen";
import { Marked } from "./marked";

/** On a phone a change takes two lines: its subject, and then its values before and after. */
const LINE = "grid grid-cols-2 items-baseline gap-x-4 gap-y-0.5 px-3.5 py-1.5 md:grid-cols-[5fr_3fr_5fr_5fr]";

export function ChangeList({ changes, ofTwoClusters }: { changes: ChangesScreen; ofTwoClusters: boolean }): ReactNode {
  const { from, to, pools, others, byNode, more } = changes;
  const { labelOf } = useFleet();
  const heading = ({ cluster, at }: ChangesScreen["from"]): ReactNode => (
    <PageLink to="/" query={{ cluster, at: ofTwoClusters ? null : at }} title="Show its inventory">
      {ofTwoClusters ? labelOf(cluster) : formatInstant(at)}
    </PageLink>
  );
  const linesOf = (kind: Change["kind"]): ReactNode[] =>
    others
      .filter((change) => change.kind === kind)
      .map((change) => <Line key={change.name} name={subjectOf(change)} change={change} byNode={byNode} />);
  return (
    <section aria-label={byNode ? "Changes" : "Differences"} className="card overflow-hidden text-[13px]">
      <div className={clsx(LINE, "py-2 font-medium wrap-anywhere")}>
        <span className="md:col-start-3">{heading(from)}</span>
        <span>{heading(to)}</span>
      </div>
      <Group title="Control plane">{linesOf("control-plane")}</Group>
      <Group title="Pools">
        {pools.map((pool) => (
          <Pool key={pool.name} pool={pool} changes={changes} />
        ))}
      </Group>
      <Group title="Add-ons">{linesOf("addon")}</Group>
      <Group title="Findings">{linesOf("finding")}</Group>
      <More count={more} className="border-t px-3.5" />
    </section>
  );
}

function Group({ title, children }: { title: string; children: readonly ReactNode[] }): ReactNode {
  if (children.length === 0) return null;
  return (
    <>
      <h2 className="caption border-y bg-raised px-3.5 py-1">{title}</h2>
      <div className="divide-y">{children}</div>
    </>
  );
}

function Pool({ pool, changes: { from, to, byNode } }: { pool: PoolChanges; changes: ChangesScreen }): ReactNode {
  const { name, sums, nodes, counts, more } = pool;
  const [open, setOpen] = useState(false);
  const linkTo = (node: Change): ReactNode => {
    const { cluster, at } = node.change === "removed" ? from : to;
    return (
      <PageLink to="/" query={{ cluster, at, node: node.name }} className="count-link pl-4 font-normal">
        {node.name}
      </PageLink>
    );
  };
  return (
    <div>
      {sums.length === 0 && <p className="px-3.5 py-1.5 font-medium wrap-anywhere">{name}</p>}
      {sums.map((sum, index) => (
        <Line
          key={sum.field}
          name={<span className={index > 0 ? "sr-only" : ""}>{name}</span>}
          change={sum}
          byNode={byNode}
        />
      ))}
      {nodes.length > 0 && (
        <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
          <summary className="mx-3.5 mb-1 w-fit text-xs leading-6 text-muted hover:text-ink">
            Nodes of {name}: {counts}
          </summary>
          <div className="border-t bg-page">
            {open &&
              nodes.map((node) => <Line key={`${node.name} ${node.field}`} name={linkTo(node)} change={node} byNode />)}
            <More count={more} className="px-7.5" />
          </div>
        </details>
      )}
    </div>
  );
}

function Line({ name, change, byNode }: { name: ReactNode; change: Change; byNode: boolean }): ReactNode {
  const { from, to } = change;
  return (
    <div className={LINE}>
      <p className="col-span-2 flex flex-wrap justify-between gap-x-4 md:contents">
        <span className="font-medium wrap-anywhere">{name}</span>
        <span className="text-muted">
          {whatOf(change, byNode)}
          {change.at && <span className="block text-xs tabular-nums">{formatInstant(change.at)}</span>}
        </span>
      </p>
      <Marked value={from} other={to} />
      <span>
        <span className="sr-only">{byNode ? "to " : "against "}</span>
        <Marked value={to} other={from} />
      </span>
    </div>
  );
}

function whatOf({ change, field, nodes }: Change, byNode: boolean): string {
  const what = field === null ? (byNode ? change : "on one side only") : fieldInWords(field);
  return nodes === null ? what : `${what}, ${plural(nodes, "node")}`;
}

function More({ count, className }: { count: number; className: string }): ReactNode {
  if (count === 0) return null;
  return <p className={clsx("py-2 text-muted", className)}>The exports have {plural(count, "more change")}.</p>;
}
