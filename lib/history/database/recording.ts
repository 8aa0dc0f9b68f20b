import { isDeepStrictEqual } from "node:util";
import { groupBy } from "@/lib/core/common/collections";
import { compareText } from "@/lib/core/common/text";
import { type Capture, evidenceOf } from "@/lib/core/evidence/capture";
import { type ClusterIdentity, samenessOf } from "@/lib/core/model/cluster-identity";
import { isControlPlanePod } from "@/lib/core/model/component-pod";
import { nodeOf } from "@/lib/core/platforms/node-of";
import { identityIn, type Match } from "./clusters";
import type { ClusterTables } from "./database";
import { type FactKind, type Facts, writeFact } from "./facts";
import { NodeWriter } from "./node-writer";
import { recordedUntil } from "./periods";
import { type Counts, countsOf, writeTally } from "./tallies";
import { prepareDating } from "./wrong-clock";

/** A cluster's latest capture, with what history needs to start recording it. */
export interface Sighting {
  readonly name: string;
  readonly capture: Capture;
  readonly at: number;
  /** How far this machine's clock is ahead of the cluster's, if that is known. */
  readonly clockAhead?: number;
}

/** A new node takes a moment to appear in a capture, so a node younger than this may be missing from the last one. */
const JUST_MADE_MS = 5000;

/**
 * Writes one period of a cluster's history. It remembers what it has stored, so after a write has failed it must be
 * thrown away.
 */
export class Recording {
  readonly tables: ClusterTables;
  /** When the period starts. */
  readonly since: number;
  /** Notices about a wrong clock, for the user. */
  readonly notices: readonly string[];
  private readonly period: number;
  private readonly offset: number;
  private readonly nodes: NodeWriter;
  private identity: ClusterIdentity = { uid: null, nodes: [] };
  private counts: Counts | null = null;
  /** The time of the latest write. Each write is dated later than the one before. */
  private wroteAt: number;

  /** Starts a period, and ends any that another process has open for this cluster. Call it within a write. */
  constructor({ tables, nodes, isUnproven }: Match, { capture, at, clockAhead = 0 }: Sighting) {
    const { offset, ahead, notices } = prepareDating(tables, at, clockAhead);
    this.tables = tables;
    this.offset = offset;
    this.notices = notices;
    this.nodes = new NodeWriter(tables, nodes);
    this.wroteAt = recordedUntil(tables);
    this.since = this.stamp(at);

    tables.run("UPDATE periods SET open = FALSE WHERE cluster = :cluster AND open");
    this.period = tables.run(
      `INSERT INTO periods (cluster, since, until, open, unproven, clock_ahead)
       VALUES (:cluster, :since, :since, TRUE, :unproven, :ahead)`,
      { since: this.since, unproven: Number(isUnproven), ahead },
    ).id;
    this.write(capture, this.since);
  }

  /** Whether a later capture is still of this cluster. A kubeconfig can be pointed at another while it is followed. */
  isOf(capture: Capture, at: number): boolean {
    return samenessOf({ ...this.identity, seenAt: at - JUST_MADE_MS }, identityIn(capture)) !== "different";
  }

  /** Stores what differs from the capture before. */
  record(capture: Capture, at: number): void {
    this.whileOpen(() => this.write(capture, this.stamp(at)));
  }

  recordFact<Kind extends FactKind>(kind: Kind, fact: Facts[Kind], at: number): void {
    this.whileOpen(() => writeFact(this.tables, kind, this.stamp(at), fact));
  }

  /** Records that nothing else had changed by this time. False if another process has taken over. */
  extend(until: number): boolean {
    const sql = "UPDATE periods SET until = max(until, :until) WHERE id = :period AND open";
    return this.tables.run(sql, { period: this.period, until: until + this.offset }).changes > 0;
  }

  /** Closes the period at `until`, when the data was last known to be current. That may shorten the period. */
  end(until?: number): void {
    this.tables.run("UPDATE periods SET until = :until, open = FALSE WHERE id = :period AND open", {
      period: this.period,
      until: until === undefined ? this.wroteAt : Math.max(until + this.offset, this.wroteAt),
    });
  }

  /** Writes nothing once another process has taken over. */
  private whileOpen(work: () => void): void {
    this.tables.write(() => {
      if (!this.tables.value("SELECT open FROM periods WHERE id = :period", { period: this.period })) return;
      work();
      this.extend(this.wroteAt - this.offset);
    });
  }

  private stamp(time: number): number {
    this.wroteAt = Math.max(time + this.offset, this.wroteAt + 1);
    return this.wroteAt;
  }

  private write(capture: Capture, at: number): void {
    const { tables } = this;
    const { uid, nodes: identities } = identityIn(capture);
    if (uid && uid !== this.identity.uid) tables.run("UPDATE clusters SET uid = :uid WHERE id = :cluster", { uid });
    this.identity = { uid: uid ?? this.identity.uid, nodes: identities };

    const nodes = evidenceOf(capture, "nodes").items;
    const pods = evidenceOf(capture, "componentPods");
    const proxies = groupBy(
      pods.items.filter((pod) => !isControlPlanePod(pod)),
      ({ nodeName }) => nodeName,
    );
    this.nodes.write(
      nodes.map((node) => ({ node, proxies: inOrder(proxies.get(node.name) ?? []) })),
      at,
    );

    const componentPods = { ...pods, items: inOrder(pods.items.filter(isControlPlanePod)) };
    writeFact(tables, "controlPlane", at, { server: evidenceOf(capture, "server"), componentPods });

    const counts = countsOf(nodes.map(nodeOf));
    if (!isDeepStrictEqual(counts, this.counts)) writeTally(tables, this.period, { at, counts });
    this.counts = counts;
  }
}

/** Sorts the pods, so that a list in another order is not stored as a change. */
function inOrder<Item>(items: Item[]): Item[] {
  return items.length < 2 ? items : items.sort((a, b) => compareText(JSON.stringify(a), JSON.stringify(b)));
}
