import type { Learnt } from "@/lib/core/diff/side";
import { type Capture, captureOf } from "@/lib/core/evidence/capture";
import type { Watch } from "@/lib/core/history/coverage";
import { isoOf } from "@/lib/core/history/time";
import type { NodeLife } from "@/lib/core/history/timeline";
import { complete } from "@/lib/core/model/evidence";
import type { Database } from "./database";
import { type Facts, factAt, writeFact } from "./facts";
import { livesOf, nodesAt } from "./nodes";
import { openForReading, openForWriting } from "./open";
import { failureOf } from "./problems";
import { prune } from "./prune";
import { clusterId, Recording } from "./recording";
import { type Counts, countsAt, type Tally, talliesBetween } from "./tallies";

/** How often a running server extends its watches, which is all that it writes while nothing changes. */
export const EXTEND_EVERY_MS = 3000;
/** A watch that has not been extended for this long has lost its process. */
const ABANDONED_MS = 2 * EXTEND_EVERY_MS;

/** The history database, by cluster name. Whatever fails in it is thrown as a `Problem`. */
export class HistoryStore {
  private constructor(
    private readonly database: Database,
    readonly file: string,
  ) {}

  static async forWriting(file: string): Promise<HistoryStore> {
    return new HistoryStore(await openForWriting(file), file);
  }

  /** Null if nothing has been recorded there. */
  static async forReading(file: string): Promise<HistoryStore | null> {
    const database = await openForReading(file);
    return database && new HistoryStore(database, file);
  }

  names(): string[] {
    const rows = this.guarded(() => this.database.rows<{ name: string }>("SELECT name FROM clusters ORDER BY name"));
    return rows.map(({ name }) => name);
  }

  /** Oldest first. */
  watchesOf(name: string): Watch[] {
    const rows = this.about(name, (cluster) =>
      this.database.rows<{ since: number; until: number; afresh: number }>(
        "SELECT since, until, afresh FROM watches WHERE cluster = :cluster ORDER BY since",
        { cluster },
      ),
    );
    return rows.map(({ since, until, afresh }) => ({ since, until, afresh: afresh === 1 }));
  }

  /** Whether some process is following the cluster now. */
  isBeingWatched(name: string, now: number): boolean {
    const sql = "SELECT count(*) FROM watches WHERE cluster = :cluster AND open AND until > :lately";
    return this.about(name, (cluster) => this.database.value(sql, { cluster, lately: now - ABANDONED_MS })) !== 0;
  }

  /** The inventory's evidence, at an instant that was watched. */
  captureAt(name: string, at: number): Capture {
    return this.about(name, (cluster) => {
      const controlPlane = factAt(this.database, cluster, "controlPlane", at)?.value;
      if (!controlPlane) throw new Error(`the control plane of ${name} is missing`);
      const { server, componentPods } = controlPlane;
      const states = nodesAt(this.database, cluster, at);
      return captureOf(isoOf(at), {
        server,
        nodes: complete(states.map(({ node }) => node)),
        componentPods: {
          ...componentPods,
          items: componentPods.items.concat(states.flatMap(({ proxies }) => proxies)),
        },
      });
    });
  }

  /** What had last been learnt by `at`, unless that was before `since`. */
  learntBy<Kind extends keyof Facts>(name: string, kind: Kind, since: number, at: number): Learnt<Facts[Kind]> | null {
    const fact = this.about(name, (cluster) => factAt(this.database, cluster, kind, at));
    return fact && fact.confirmed >= since ? { value: fact.value, at: isoOf(fact.confirmed) } : null;
  }

  countsAt(name: string, at: number): Counts | null {
    return this.about(name, (cluster) => countsAt(this.database, cluster, at));
  }

  talliesBetween(name: string, from: number, to: number): Tally[] {
    return this.about(name, (cluster) => talliesBetween(this.database, cluster, from, to));
  }

  livesOf(name: string, node: string): NodeLife[] {
    return this.about(name, (cluster) => livesOf(this.database, cluster, node));
  }

  kept(name: string, key: string): unknown {
    const sql = "SELECT value FROM kept WHERE cluster = :cluster AND key = :key";
    return this.about(name, (cluster) => JSON.parse(this.database.value<string>(sql, { cluster, key }) ?? "null"));
  }

  /** Stores a JSON value for as long as the cluster has any history. */
  keep(name: string, key: string, value: unknown): void {
    this.write(() => {
      this.database.run("INSERT OR IGNORE INTO clusters (name) VALUES (:name)", { name });
      this.database.run("INSERT OR REPLACE INTO kept SELECT id, :key, :value FROM clusters WHERE name = :name", {
        name,
        key,
        value: JSON.stringify(value),
      });
    });
  }

  begin(name: string, capture: Capture, at: number): Recording {
    return this.guarded(() => Recording.begin(this.database, name, capture, at));
  }

  /** Adds to the history of a cluster that another process is following. */
  learn<Kind extends keyof Facts>(name: string, kind: Kind, fact: Facts[Kind], at: number): void {
    this.write(() => writeFact(this.database, clusterId(this.database, name) ?? 0, kind, at, fact));
  }

  /** Runs the calls of recordings as one transaction. */
  write<Result>(work: () => Result): Result {
    return this.guarded(() => this.database.write(work));
  }

  prune(now: number, days: number): void {
    this.guarded(() => prune(this.database, now, days));
  }

  /** Leaves all in the one file, so that it can be copied alone. */
  close(): void {
    this.guarded(() => this.database.execute("PRAGMA wal_checkpoint(TRUNCATE)"));
    this.database.close();
  }

  /** No cluster has the id 0, so one that is unknown has no rows. */
  private about<Result>(name: string, read: (cluster: number) => Result): Result {
    return this.guarded(() => this.database.read(() => read(clusterId(this.database, name) ?? 0)));
  }

  private guarded<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw failureOf(error, this.file);
    }
  }
}
