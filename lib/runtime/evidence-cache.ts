import { compareText } from "@/lib/core/common/text";
import type { Capture } from "@/lib/core/evidence/capture";
import { byKind, captureOf, onlyKinds, withKinds } from "@/lib/core/evidence/capture";
import type { KindName } from "@/lib/core/evidence/registry";
import { missing } from "@/lib/core/model/evidence";
import type { ClusterSource } from "@/lib/sources/source";

/** Long enough to try several targets on one read, and short enough that a fix shows soon. */
const KEPT_MS = 60_000;
const CALLED_OFF = missing("failed", "The cluster stopped answering during the read. Ask again once it is back.");

/** Reads the kinds that are not followed when someone asks for them, and shares each read for a minute. */
export class EvidenceCache {
  /** How the read is going, while there is one. */
  progress: string | null = null;
  private readonly reads = new Map<KindName, Promise<Capture>>();
  private latest: Promise<unknown> = Promise.resolve();
  private queued: { names: Set<KindName>; capture: Promise<Capture> } | null = null;
  private reading: AbortController | null = null;

  constructor(private readonly source: ClusterSource) {}

  /** With `again`, the answer is from a read that starts after this call. Null if no kind is asked for. */
  async read(names: readonly KindName[], again: boolean): Promise<Capture | null> {
    const captures = await Promise.all(
      names.map(async (name) => onlyKinds(await ((!again && this.reads.get(name)) || this.enqueue(name)), [name])),
    );
    // The capture merged last sets the time, so the oldest goes last: the whole is only as fresh as its oldest part.
    const newestFirst = captures.sort((a, b) => compareText(b.capturedAt, a.capturedAt));
    return newestFirst.length > 0 ? newestFirst.reduce(withKinds) : null;
  }

  clear(): void {
    this.reads.clear();
  }

  /** Also ends the read that is under way, so that a cluster that is down holds no turn in the scheduler. */
  callOff(): void {
    this.clear();
    this.reading?.abort();
  }

  /** One read runs at a time, and all that is asked for meanwhile shares the next. */
  private enqueue(name: KindName): Promise<Capture> {
    if (!this.queued) {
      const names = new Set<KindName>();
      const capture = this.latest.then(() => this.readNow([...names]));
      this.queued = { names, capture };
      this.latest = capture.then(() => {
        // A file does not change, and a timer would keep an import in memory after it has ended.
        if (this.source.kind !== "file") setTimeout(() => this.forget(capture), KEPT_MS).unref();
      });
    }
    this.queued.names.add(name);
    this.reads.set(name, this.queued.capture);
    return this.queued.capture;
  }

  private async readNow(names: readonly KindName[]): Promise<Capture> {
    this.queued = null;
    this.progress = "pods and budgets";
    this.reading = new AbortController();
    const { signal } = this.reading;
    const onProgress = (progress: string): void => {
      if (!signal.aborted) this.progress = progress;
    };
    try {
      return await this.source.readKinds(names, onProgress, signal);
    } catch (error) {
      if (!signal.aborted) throw error;
      return captureOf(new Date().toISOString(), byKind(names.map((name) => [name, CALLED_OFF])));
    } finally {
      this.progress = null;
    }
  }

  private forget(capture: Promise<Capture>): void {
    for (const [name, read] of this.reads) if (read === capture) this.reads.delete(name);
  }
}
