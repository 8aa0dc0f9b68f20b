// A server's fleet without the server, for tests that ask the routes what a page would.
import { parse } from "csv-parse/sync";
import type { Criteria } from "@/lib/core/assess/criteria";
import { Fleet } from "@/lib/runtime/fleet";
import { answerRoute } from "@/lib/server/routes/table";
import { fileSource } from "@/lib/sources/source";
import { readUpload } from "@/lib/uploads/read-upload";
import { type ClusterOptions, captureFor, criteriaOf, NOW } from "./clusters";

export interface ServedCluster extends ClusterOptions {
  name: string;
  /** It connects only once it is named. */
  idle?: boolean;
}

export function servedFleet(clusters: readonly ServedCluster[], overrides: Partial<Criteria> = {}) {
  const criteria = criteriaOf(overrides);
  const sources = (idle: boolean) =>
    clusters
      .filter((cluster) => Boolean(cluster.idle) === idle)
      .map((cluster) =>
        fileSource(cluster.name, { state: "ready", capture: captureFor(cluster), observedAt: NOW, error: null }),
      );
  const fleet = new Fleet({
    chosen: sources(false),
    others: sources(true),
    criteria: () => criteria,
    notices: [],
    readUpload,
    signal: new AbortController().signal,
  });
  const get = async (path: string, parameters: ConstructorParameters<typeof URLSearchParams>[0] = "") =>
    answerRoute("GET", path, {
      fleet,
      parameters: new URLSearchParams(parameters),
      body: (async function* () {
        yield new Uint8Array();
      })(),
    });
  const csv = async (parameters) => parse((await get("/api/v1/nodes.csv", parameters)).body, { columns: true });
  return { fleet, get, csv };
}
