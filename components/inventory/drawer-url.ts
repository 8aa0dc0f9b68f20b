import { changeUrl, currentUrl } from "@/components/data/url-state";

/** The URL of the open drawer, as long as the entry before it in the browser's history is the same view without it. */
let openedAt: string | null = null;

/** Back closes the drawer in one step, however many nodes it has shown. `change` is `changeUrl` or a wrapper of it. */
export function openDrawer(change: typeof changeUrl, node: string, nodeCluster: string): void {
  const isOpen = currentUrl().has("node");
  const backCloses = !isOpen || location.search === openedAt;
  change({ node, nodeCluster }, isOpen ? "replace" : "push");
  openedAt = backCloses ? location.search : null;
}

/** Closing adds no entry to the browser's history, or Back would open the drawer again. */
export function closeDrawer(): void {
  if (location.search === openedAt) history.back();
  else changeUrl({ node: null, nodeCluster: null }, "replace");
  openedAt = null;
}
