import type * as z from "zod";
import { append } from "@/lib/core/common/collections";
import type { Problem } from "@/lib/core/common/problem";
import { formatNumber } from "@/lib/core/common/text";
import { byKind, captureOf } from "@/lib/core/evidence/capture";
import { KIND_NAMES, KINDS } from "@/lib/core/evidence/registry";
import { SNAPSHOT_KIND, SNAPSHOT_VERSION, type SnapshotCluster, snapshotHeader } from "@/lib/core/evidence/snapshot";
import type { Contents } from "../contents";
import { malformed, type Place, quoted, refusal } from "../refusals";
import type { Fields } from "./objects";

type Header = z.output<typeof snapshotHeader>["clusters"][number];

const TAKE_AGAIN = "Take the snapshot again, and do not edit it.";

/** Reads what `skewboard snapshot` wrote. The records arrive first, through `takeItem`, and the header last. */
export class SnapshotReader {
  /** The records read so far, keyed by the cluster's index and the kind's name. */
  private readonly records = new Map<string, unknown[]>();
  /** A fault is held back until the header is read, since the header may show that the real cause is a newer format. */
  private flaw: Problem | null = null;

  constructor(private readonly contents: Contents) {}

  /** Reads one record of a snapshot. Returns false for any other item. */
  takeItem(item: Fields, place: Place): boolean {
    if (!("evidence" in item && "record" in item)) return false;
    const name = KIND_NAMES.find((known) => known === item.evidence);
    // A later Skewboard may write kinds that this release has no rule for, so unknown kinds are skipped.
    if (!name) return true;
    if (name === "nodes") this.contents.countNode(place);
    const { data, error } = KINDS[name].record.safeParse(item.record);
    if (error) this.flaw ??= badField(error, place);
    else append(this.records, `${item.cluster} ${name}`, data);
    return true;
  }

  /** Reads a snapshot's header. Returns false for any other document. */
  takeDocument(document: Fields, place: Place): boolean {
    if (document.kind !== SNAPSHOT_KIND) {
      if (this.records.size > 0)
        throw malformed(place, "these are a snapshot's records without its header.", TAKE_AGAIN);
      return false;
    }
    if (Number(document.version) > SNAPSHOT_VERSION) {
      throw refusal("newer-format", place, "this snapshot is from a later Skewboard.", "Upgrade Skewboard to read it.");
    }
    const { data, error } = snapshotHeader.safeParse(document);
    if (error) throw badField(error, place);
    if (this.flaw) throw this.flaw;
    for (const [index, header] of data.clusters.entries()) {
      this.contents.addSnapshot(this.clusterOf(header, index, place), place);
    }
    if (this.records.size > 0) throw malformed(place, "the snapshot has records that its header lacks.", TAKE_AGAIN);
    return true;
  }

  private clusterOf(
    { capturedAt, clusterUid, notices, evidence, ...reading }: Header,
    index: number,
    place: Place,
  ): SnapshotCluster {
    const kinds = KIND_NAMES.flatMap((name) => {
      const stated = evidence[name];
      if (!stated) return [];
      const { count, ...rest } = stated;
      const items = this.records.get(`${index} ${name}`) ?? [];
      this.records.delete(`${index} ${name}`);
      if (items.length !== count) {
        const counts = `${formatNumber(items.length)} of its ${formatNumber(count)}`;
        throw malformed(place, `the snapshot holds ${counts} records of ${KINDS[name].title}.`, TAKE_AGAIN);
      }
      return [[name, { ...rest, items }] as const];
    });
    if (!evidence.nodes) throw malformed(place, "the snapshot says nothing of the nodes.", TAKE_AGAIN);
    return { ...reading, capture: { ...captureOf(capturedAt, byKind(kinds), notices), clusterUid } };
  }
}

function badField({ issues }: z.ZodError, place: Place): Problem {
  const field = quoted(issues[0]?.path.join(".") || "record");
  return malformed(place, `in this snapshot, ${field} is missing or of the wrong type.`, TAKE_AGAIN);
}
