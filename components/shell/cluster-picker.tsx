import clsx from "clsx";
import { Check } from "lucide-react";
import { Popover } from "radix-ui";
import { type ReactNode, useState } from "react";
import { request } from "@/components/data/api";
import { scopeOf, useFleet } from "@/components/data/fleet";
import { changeUrl, currentUrl, queryOf, useUrl } from "@/components/data/url-state";
import { Badge } from "@/components/ui/badge";
import { Checkbox } from "@/components/ui/fields";
import { Menu } from "@/components/ui/menu";
import { plural } from "@/lib/core/common/text";
import { packClusters } from "@/lib/core/inventory/cluster-set";
import type { ClusterStatus } from "@/lib/server/screens/fleet-status";
import { StateBadge } from "./cluster-state";

/** These parameters name something in the current clusters, so they are dropped when other clusters are chosen. */
const LEFT_BEHIND = "target roll node nodeCluster name pool poolOrRole inCluster finding open closed".split(" ");

function choose(clusters: readonly ClusterStatus[]): void {
  // A failure needs no message here: the cluster stays disconnected, and the page shows that.
  const again = clusters.filter(({ disconnected }) => disconnected).map(({ name }) => name);
  if (again.length > 0) request(`/api/ui/connect?${queryOf({ cluster: again })}`, { method: "POST" }).catch(() => null);
  // The server knows an import only by its whole name.
  const namesOf = (unlisted: boolean): string[] =>
    clusters.filter((cluster) => cluster.unlisted === unlisted).map(({ name }) => name);
  changeUrl({
    ...Object.fromEntries(LEFT_BEHIND.map((name) => [name, null])),
    cluster: [...packClusters(namesOf(false)), ...namesOf(true)],
  });
}

/** Adds or removes one cluster. It reads the current URL, which already has the previous click even if that has not been rendered yet. */
function toggle(cluster: ClusterStatus, clusters: readonly ClusterStatus[]): void {
  const chosen = scopeOf(clusters, currentUrl().getAll("cluster"));
  choose(clusters.filter((each) => (each === cluster) !== chosen.includes(each)));
}

/**
 * This is a button and a list, because in a `select` the arrow keys would choose each context in passing, and so
 * connect to it.
 */
export function ClusterPicker({ single }: { single: boolean }): ReactNode {
  const { status, scope, lost } = useFleet();
  const isPast = useUrl().has("at");
  if (!status) return null;
  const chosen = single ? scope.slice(0, 1) : scope;
  const only = chosen.length === 1 ? chosen[0] : undefined;
  const { clusters } = status;
  const several = `${chosen.length === clusters.length ? "All" : `${chosen.length} of`} ${clusters.length} clusters`;
  const face = (
    <>
      <span className="sr-only">Cluster: </span>
      {only?.label ?? (chosen.length > 0 ? several : "Choose a cluster")}
    </>
  );
  return (
    <>
      {only && !lost && (isPast ? <Badge tone="neutral">past</Badge> : <StateBadge cluster={only} />)}
      <Menu label="Clusters" className="min-w-0 shrink" face={face}>
        <ClusterList clusters={clusters} chosen={chosen} single={single} />
      </Menu>
    </>
  );
}

interface ClusterListProps {
  clusters: readonly ClusterStatus[];
  chosen: readonly ClusterStatus[];
  single: boolean;
}

function ClusterList({ clusters, chosen, single }: ClusterListProps): ReactNode {
  const [search, setSearch] = useState("");
  const words = search.toLowerCase().split(/\s+/);
  const found = clusters.filter((cluster) => {
    const text = `${cluster.label} ${fullNameOf(cluster)}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const connected = found.filter(({ state }) => state !== "idle");
  return (
    <div className="flex max-h-[min(30rem,var(--radix-popover-content-available-height)-1rem)] w-[28rem] max-w-full flex-col gap-1">
      <input
        type="search"
        aria-label="Find a cluster"
        placeholder="Find a cluster"
        onChange={({ target }) => setSearch(target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || search.trim() === "") return;
          // Closing the list moves the focus to its button, which the same Enter would then press.
          event.preventDefault();
          // Enter takes the first choice under the box: all that were found, or else the first of them.
          event.currentTarget.parentElement?.querySelector("button")?.click();
        }}
        className="control w-full -outline-offset-2"
      />
      {!single && connected.length > 1 && (
        <Popover.Close onClick={() => choose(connected)} className="link h-7 shrink-0 px-2 text-left">
          Show {search.trim() ? "these" : "all"} {plural(connected.length, "connected cluster")}
        </Popover.Close>
      )}
      {found.length === 0 && <p className="p-2 text-muted">No cluster matches.</p>}
      <ul className="overflow-auto">
        {found.map((cluster) => {
          const isChosen = chosen.includes(cluster);
          return (
            <li key={cluster.name} className="flex items-center rounded hover:bg-raised">
              {single ? (
                <Check size={14} aria-hidden className={clsx("w-8 shrink-0", !isChosen && "invisible")} />
              ) : (
                <Checkbox
                  aria-label={`Include ${cluster.label}`}
                  checked={isChosen}
                  disabled={isChosen && chosen.length === 1}
                  onChange={() => toggle(cluster, clusters)}
                  className="w-8 shrink-0 justify-center self-stretch"
                />
              )}
              <Popover.Close
                aria-current={isChosen || undefined}
                onClick={() => choose([cluster])}
                className="flex min-h-8 min-w-0 flex-1 items-center justify-between gap-3 py-1 pr-2 text-left -outline-offset-2"
              >
                <span className="min-w-0 wrap-anywhere">
                  {cluster.label} <span className="block text-xs text-muted">{fullNameOf(cluster)}</span>
                </span>
                <StateBadge cluster={cluster} />
              </Popover.Close>
            </li>
          );
        })}
      </ul>
    </div>
  );
}

/**
 * The context's full name, to tell apart clusters with the same label. Empty if it equals the label, and for an import,
 * whose name is private.
 */
function fullNameOf({ name, label, unlisted }: ClusterStatus): string {
  return unlisted || name === label ? "" : name;
}
