// The API versions that each minor stops serving. scripts/refresh-removed-apis.ts writes the table.
import type { Minor } from "@/lib/core/versions/kubernetes";
import table from "./removed-apis.json" with { type: "json" };

export interface RemovedApi {
  readonly apiVersion: string;
  readonly kind: string;
  /** The first minor that does not serve it. */
  readonly removed: Minor;
  /** The kind's stable version, or null if it has none. */
  readonly replacement: string | null;
}

export const REMOVED_APIS: readonly RemovedApi[] = table.apis;

const BY_TYPE = new Map(REMOVED_APIS.map((api) => [`${api.apiVersion} ${api.kind}`, api]));

export function removalOf(apiVersion: string, kind: string): RemovedApi | undefined {
  return BY_TYPE.get(`${apiVersion} ${kind}`);
}

/** The kind's name in paths and permissions: "flowschemas". */
export function resourceOf({ kind }: RemovedApi): string {
  return `${kind.toLowerCase().replace(/s$/, "se").replace(/y$/, "ie")}s`;
}
