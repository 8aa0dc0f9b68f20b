import { type ComponentProps, createContext, type MouseEvent, type ReactNode, use, useCallback, useMemo } from "react";
import { useFleet } from "@/components/data/fleet";
import { changeUrl, queryOf, type UrlChanges, useUrl, withChanges } from "@/components/data/url-state";
import { packClusters } from "@/lib/core/inventory/cluster-set";
import type { Filters } from "@/lib/core/inventory/count";
import { cleared, isNarrowedTo, narrowedTo } from "./view-url";

/** The values of `cluster` for what is on screen, as a query string. */
const NamedClusters = createContext<string>("");

/**
 * Every link and change inside this provider names its clusters, even if the URL did not, so that a shared link means
 * the same later.
 */
export function ViewProvider({ children }: { children: ReactNode }): ReactNode {
  const { named, scope } = useFleet();
  const cluster = named.length > 0 ? named : packClusters(scope.map(({ name }) => name));
  return <NamedClusters value={queryOf({ cluster }).toString()}>{children}</NamedClusters>;
}

function naming(clusters: string): UrlChanges {
  return { cluster: new URLSearchParams(clusters).getAll("cluster") };
}

/** The page's URL, with its clusters named. */
export function useView(): URLSearchParams {
  const url = useUrl();
  const clusters = use(NamedClusters);
  return useMemo(() => withChanges(url, naming(clusters)), [url, clusters]);
}

export function useChangeView(): typeof changeUrl {
  const clusters = use(NamedClusters);
  return useCallback((changes, mode) => changeUrl({ ...naming(clusters), ...changes }, mode), [clusters]);
}

interface ViewLinkProps extends ComponentProps<"a"> {
  changes: UrlChanges;
  /** What a plain click does, if not `changes`. */
  onPress?: UrlChanges;
}

/** A real link to another view, which a plain click follows without loading the page again. */
export function ViewLink({ changes, onPress = changes, onClick, ...anchor }: ViewLinkProps): ReactNode {
  const view = useView();
  const change = useChangeView();
  const noDrawer = { node: null, nodeCluster: null };
  const follow = (event: MouseEvent<HTMLAnchorElement>): void => {
    // The row that holds a link has an action of its own.
    event.stopPropagation();
    if (event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    change({ ...onPress, ...noDrawer });
    onClick?.(event);
  };
  return <a {...anchor} href={`/?${withChanges(view, { ...changes, ...noDrawer })}`} onClick={follow} />;
}

interface CountLinkProps extends ComponentProps<"a"> {
  filters: Filters;
}

/** A link for a count that was taken under the other filters. Clicking the filter that is already set removes it. */
export function CountLink({ filters, ...anchor }: CountLinkProps): ReactNode {
  const changes = narrowedTo(filters);
  const inForce = isNarrowedTo(useView(), filters);
  const undo = Object.fromEntries(Object.keys(changes).map((name) => [name, null]));
  return (
    <ViewLink {...anchor} changes={changes} onPress={inForce ? undo : changes} aria-current={inForce || undefined} />
  );
}

/** A link for a count of all the chosen clusters' nodes. It replaces the current filters. */
export function TotalLink({ filters, ...anchor }: CountLinkProps): ReactNode {
  return <ViewLink {...anchor} changes={{ ...cleared(useView()), ...narrowedTo(filters) }} />;
}

export const RESULT_ID = "result-count";

/**
 * Call this when a click removes the control that was clicked. It moves the focus to the count of rows, which also
 * announces the result.
 */
export function focusResult(): void {
  document.getElementById(RESULT_ID)?.focus({ preventScroll: true });
}
