import type * as z from "zod";
import type { Labels } from "@/lib/core/model/labels";
import { labels } from "./fields";
import { shared } from "./shared";

/** A record of an object that a finding can be about. Its labels may name the finding's owner. */
export interface Labelled {
  /** Absent if it has none, and from the snapshots of release 0.2.0. */
  readonly labels?: Labels;
}

export const labelsRecord: z.ZodType<Labels | undefined> = labels.transform(shared).optional();

export function labelsOf(metadata: Labelled): Labelled {
  return metadata.labels ? { labels: shared(metadata.labels) } : {};
}
