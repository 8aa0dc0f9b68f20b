import * as z from "zod";
import { text } from "../fields";
import type { EndpointKind } from "../kind";
import { textOrNull } from "../records";

/** One series of the API server's `apiserver_requested_deprecated_apis`. */
export interface DeprecatedApi {
  readonly group: string;
  readonly version: string;
  readonly resource: string;
  /** "1.32", or null when no removal is planned. */
  readonly removedRelease: string | null;
  /** When the API server started, and so began to count. */
  readonly since?: string;
}

/** The deprecated APIs that were requested from the answering server since it started. */
export const DEPRECATED_APIS: EndpointKind<DeprecatedApi> = {
  title: "the API server's record of deprecated APIs",
  path: "/metrics",
  mostBytes: 256 * 2 ** 20,
  accept: "text/plain",
  // The second metric is always there, so grep succeeds exactly when /metrics could be read.
  collect: "kubectl get --raw /metrics | grep -E '^(apiserver_requested_deprecated_apis|process_start_time_seconds)'",
  record: z.object({ group: text, version: text, resource: text, removedRelease: textOrNull, since: text.optional() }),
  async parse(lines) {
    // A set, because each subresource has its own series. Turning an entry into JSON also lets the large response be
    // freed.
    const found = new Set<string>();
    let isApiServer = false;
    let since: string | undefined;
    for await (const line of lines) {
      isApiServer ||= line.startsWith("apiserver_");
      since ??= parseStartTime(line);
      const api = parseDeprecatedApi(line);
      if (api) found.add(JSON.stringify(api));
    }
    // The series is absent when nothing was requested. So check that the API server answered: a gateway's own /metrics
    // would look as if no deprecated API were used.
    return isApiServer
      ? [...found].map((text): DeprecatedApi => ({ ...JSON.parse(text), ...(since && { since }) }))
      : null;
  },
};

/** Undefined for any other line of /metrics. */
export function parseStartTime(line: string): string | undefined {
  const start = new Date(1000 * Number(/^process_start_time_seconds (\S+)/.exec(line)?.[1]));
  return Number.isNaN(start.getTime()) ? undefined : start.toISOString();
}

/** Reads one line of /metrics. Null for any other metric, and for a series that is not set. */
export function parseDeprecatedApi(line: string): DeprecatedApi | null {
  const [, labels, value] = /^apiserver_requested_deprecated_apis\{([^}]*)\} (\S+)/.exec(line) ?? [];
  if (!labels || Number(value) === 0) return null;
  const label = (name: string): string => new RegExp(`(?:^|,)${name}="([^"]*)"`).exec(labels)?.[1] ?? "";
  return {
    group: label("group"),
    version: label("version"),
    resource: label("resource"),
    removedRelease: label("removed_release") || null,
  };
}
