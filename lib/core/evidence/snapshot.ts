// The snapshot file: the captures of some clusters as one JSON document. docs/history.md describes the format.
import * as z from "zod";
import { problemSchema } from "@/lib/core/common/problem-schema";
import { DOUBT_SIGNS, REMEDIES } from "@/lib/core/model/evidence";
import type { Capture } from "./capture";
import { text, texts, timestamp } from "./fields";
import type { Reading } from "./reading";
import { KIND_NAMES } from "./registry";

export const SNAPSHOT_KIND = "SkewboardSnapshot";
export const SNAPSHOT_VERSION = 1;

export interface SnapshotCluster extends Reading {
  readonly name: string;
  readonly capture: Capture;
}

const evidenceSummary = z.object({
  /** The number of records, so that a reader can tell when some have been lost. */
  count: z.number(),
  doubts: z.array(z.object({ sign: z.enum(DOUBT_SIGNS), message: text })).optional(),
});

export const snapshotHeader = z.object({
  clusters: z.array(
    z.object({
      name: text.min(1),
      state: z.enum(["ready", "stale"]),
      observedAt: timestamp.nullable(),
      error: problemSchema.nullable(),
      capturedAt: timestamp,
      clusterUid: text.optional(),
      notices: texts,
      evidence: z.record(
        text,
        z.discriminatedUnion("state", [
          evidenceSummary.extend({ state: z.literal("complete") }),
          evidenceSummary.extend({
            state: z.enum(["partial", "missing"]),
            cause: z.enum(["failed", "no-input"]),
            reason: text,
            remedy: z.enum(REMEDIES).optional(),
          }),
        ]),
      ),
    }),
  ),
});

/** The file's lines. The records are one flat list, a line each, so that it can be read without holding it whole. */
export function* snapshotLines(clusters: readonly SnapshotCluster[]): Generator<string> {
  yield `{"kind":"${SNAPSHOT_KIND}","version":${SNAPSHOT_VERSION},`;
  yield `"clusters":${JSON.stringify(clusters.map(headerOf))},`;
  let previousLine = '"items":[';
  let separator = "";
  for (const [cluster, { capture }] of clusters.entries()) {
    for (const evidence of KIND_NAMES) {
      for (const record of capture.evidence[evidence]?.items ?? []) {
        yield previousLine + separator;
        previousLine = JSON.stringify({ cluster, evidence, record });
        separator = ",";
      }
    }
  }
  yield previousLine;
  yield "]}";
}

function headerOf({ name, state, observedAt, error, capture }: SnapshotCluster): object {
  const evidence = Object.entries(capture.evidence).map(([kind, { items, ...rest }]) => [
    kind,
    { ...rest, count: items.length },
  ]);
  const { capturedAt, clusterUid, notices } = capture;
  return { name, state, observedAt, error, capturedAt, clusterUid, notices, evidence: Object.fromEntries(evidence) };
}
