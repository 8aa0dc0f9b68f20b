import { NODES } from "@/lib/core/evidence/kinds/nodes";
import type { ReportedNode } from "@/lib/core/model/node";
import { collectionOf } from "../evidence";
import type { Client } from "../http/client";
import { watch } from "../http/watch";
import type { Store } from "./store";
import type { Timing } from "./timing";

/**
 * Tells a quiet cluster from a proxy that swallows watch events. In both cases a watch stays empty and ends on time.
 */
export class WatchProbe {
  #lastEventAt = 0;

  constructor(
    private readonly client: Client,
    private readonly nodes: Store<ReportedNode>,
    private readonly timing: Timing,
  ) {}

  noteEvent(): void {
    this.#lastEventAt = Date.now();
  }

  /**
   * A watch from resourceVersion 0 starts with an event for each object that it covers. So watching one node must give
   * an event.
   */
  async isWorking(signal: AbortSignal): Promise<boolean> {
    const quietMs = Date.now() - this.#lastEventAt;
    if (quietMs >= 0 && quietMs < this.timing.eventVouchesMs) return true;
    const [node] = this.nodes.items;
    if (!node) return false;
    return new Promise((resolve) => {
      const failed = (): void => resolve(false);
      // It is left to end by itself, which keeps its connection open for the next request.
      watch(this.client, collectionOf(NODES), {
        name: node.name,
        resourceVersion: "0",
        seconds: 1,
        graceMs: this.timing.watchGraceMs,
        signal,
        onEvent: ({ type }) => {
          if (type === "BOOKMARK") return;
          this.noteEvent();
          resolve(true);
        },
      }).then(failed, failed);
    });
  }
}
