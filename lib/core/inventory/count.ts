import type { Key } from "./key-names";

/** Filters that replace any current ones with the same keys. An empty list removes that key's filter. */
export type Filters = Partial<Record<Key, string | readonly string[]>>;

/** A number of nodes, with the filters that give exactly those nodes. The page draws each as a link. */
export interface Count {
  readonly count: number;
  readonly filters: Filters;
}
