import type { DeprecatedApi } from "@/lib/model/workloads";
import { forEachLine } from "./http/body";
import type { Client } from "./http/client";
import { badResponse } from "./http/problems";

export const GET_METRICS = "get /metrics";

const SERIES = /^apiserver_requested_deprecated_apis\{(.*)\} (\S+)/;

/** The deprecated APIs that were requested from the answering server since it started. */
export function readDeprecatedApis(client: Client): Promise<DeprecatedApi[]> {
  return client.get({ path: "/metrics", action: GET_METRICS, accept: "text/plain" }, async (body) => {
    // A set, because each subresource has a series of its own. Text, so that no slice keeps the whole answer alive.
    const found = new Set<string>();
    let isApiServer = false;
    await forEachLine(body, (line) => {
      isApiServer ||= line.startsWith("apiserver_");
      const [, labels, value] = SERIES.exec(line) ?? [];
      if (labels && Number(value) !== 0) found.add(JSON.stringify(toDeprecatedApi(labels)));
    });
    // The series is absent when nothing was requested, so a gateway's own metrics would pass for a clean record.
    if (!isApiServer) throw badResponse(GET_METRICS, "does not hold an API server's metrics");
    return [...found].map((text): DeprecatedApi => JSON.parse(text));
  });
}

function toDeprecatedApi(labels: string): DeprecatedApi {
  const label = (name: string): string => new RegExp(`(?:^|,)${name}="([^"]*)"`).exec(labels)?.[1] ?? "";
  return {
    group: label("group"),
    version: label("version"),
    resource: label("resource"),
    removedRelease: label("removed_release") || null,
  };
}
