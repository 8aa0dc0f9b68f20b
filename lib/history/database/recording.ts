import { isDeepStrictEqual } from "node:util";
import { groupBy } from "@/lib/core/common/collections";
import { compareText } from "@/lib/core/common/text";
import { shareANode } from "@/lib/core/diff/same-cluster";
import { type Capture, evidenceOf } from "@/lib/core/evidence/capture";
import { isControlPlanePod } from "@/lib/core/model/component-pod";
import type { ReportedNode } from "@/lib/core/model/node";
import { nodeOf } from "@/lib/core/platforms/node-of";
import type { Database } from "./database";
import { type Facts, writeFact } from "./facts";
import { nodesAt, type StoredNode, writeNodes } from "./nodes";
import { NEVER } from "./schema";
import { type Counts, countsOf, writeTally } from "./tallies";

const JUST_MADE_MS = 5000;

/**
 * Writes one cluster's history for as long as it is followed without a break. It remembers what it has stored, so
 * after a write has failed it must be thrown away.
 */
export class Recording {
  private watch = 0;
  private nodes: ReadonlyMap<string, StoredNode>;
  private controlPlane: Facts["controlPlane"] | null = null;
  private counts: Counts | null = null;
  /** Each write is later than the one before, even if the clock is set back. */
  private wroteAt: number;

  private constructor(
    private readonly database: Database,
    private readonly cluster: number,
  ) {
    const stored = nodesAt(database, cluster, NEVER - 1);
    this.nodes = new Map(stored.map((each) => [each.node.name, each]));
    this.wroteAt = database.value<number>("SELECT max(until) FROM watches WHERE cluster = :cluster", { cluster }) ?? 0;
  }

  /** Begins a watch. If another process has one open, that one ends. */
  static begin(database: Database, name: string, capture: Capture, at: number): Recording {
    return database.write(() => {
      database.run("INSERT OR IGNORE INTO clusters (name) VALUES (:name)", { name });
      const recording = new Recording(database, clusterId(database, name) ?? 0);
      recording.write(capture, at);
      return recording;
    });
  }

  /** Stores what differs from the capture before. False if another process has taken over. */
  record(capture: Capture, at: number): boolean {
    return this.whileOpen(() => this.write(capture, at));
  }

  learn<Kind extends keyof Facts>(kind: Kind, fact: Facts[Kind], at: number): boolean {
    return this.whileOpen(() => writeFact(this.database, this.cluster, kind, this.stamp(at), fact));
  }

  /** Says that nothing else had changed by this time. */
  extend(until: number): boolean {
    const sql = "UPDATE watches SET until = max(until, :until) WHERE id = :watch AND open";
    return this.database.run(sql, { watch: this.watch, until }).changes > 0;
  }

  /** `until` is when the data was last known to be current, which can be earlier than the watch was extended to. */
  end(until: number): void {
    this.database.run("UPDATE watches SET until = :until, open = FALSE WHERE id = :watch AND open", {
      watch: this.watch,
      until: Math.max(until, this.wroteAt),
    });
  }

  private whileOpen(work: () => void): boolean {
    return this.database.write(() => {
      if (!this.extend(0)) return false;
      work();
      return this.extend(this.wroteAt);
    });
  }

  private stamp(time: number): number {
    this.wroteAt = Math.max(time, this.wroteAt + 1);
    return this.wroteAt;
  }

  private write(capture: Capture, time: number): void {
    const { database, cluster } = this;
    const nodes = evidenceOf(capture, "nodes").items;
    const pods = evidenceOf(capture, "componentPods");
    const afresh = this.startsAfresh(nodes, time);
    if (afresh && this.watch !== 0) this.end(time - 1);
    const at = this.stamp(time);
    if (afresh || this.watch === 0) this.openWatch(at, afresh);

    const proxies = groupBy(
      pods.items.filter((pod) => !isControlPlanePod(pod)),
      ({ nodeName }) => nodeName,
    );
    const states = nodes.map((node) => ({ node, proxies: inOrder(proxies.get(node.name) ?? []) }));
    this.nodes = writeNodes(database, cluster, at, this.nodes, states);

    const componentPods = { ...pods, items: inOrder(pods.items.filter(isControlPlanePod)) };
    const controlPlane = { server: evidenceOf(capture, "server"), componentPods };
    if (!isDeepStrictEqual(controlPlane, this.controlPlane))
      writeFact(database, cluster, "controlPlane", at, controlPlane);
    this.controlPlane = controlPlane;

    const counts = countsOf(nodes.map(nodeOf));
    if (!isDeepStrictEqual(counts, this.counts)) writeTally(database, this.watch, { at, counts });
    this.counts = counts;
  }

  /** Whether these may be the nodes of another cluster. A kubeconfig can be pointed at one even while it is followed. */
  private startsAfresh(nodes: readonly ReportedNode[], time: number): boolean {
    const known = Array.from(this.nodes.values(), ({ node }) => node);
    if (known.length === 0 || shareANode(known, nodes)) return false;
    // Within a watch, nodes that were made just now are this cluster's replacements.
    return this.watch === 0 || nodes.some(({ createdAt }) => Date.parse(createdAt ?? "") < time - JUST_MADE_MS);
  }

  private openWatch(at: number, afresh: boolean): void {
    const { database, cluster } = this;
    database.run("UPDATE watches SET open = FALSE WHERE cluster = :cluster AND open", { cluster });
    this.watch = database.run(
      "INSERT INTO watches (cluster, since, until, open, afresh) VALUES (:cluster, :at, :at, TRUE, :afresh)",
      { cluster, at, afresh: Number(afresh) },
    ).id;
    this.counts = null;
  }
}

export function clusterId(database: Database, name: string): number | undefined {
  return database.value<number>("SELECT id FROM clusters WHERE name = :name", { name });
}

/** The order in which pods were listed is no change. */
function inOrder<Item>(items: Item[]): Item[] {
  return items.length < 2 ? items : items.sort((a, b) => compareText(JSON.stringify(a), JSON.stringify(b)));
}
