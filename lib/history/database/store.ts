import type { Capture } from "@/lib/core/evidence/capture";
import { identify, nameCluster, type StoredCluster, storedClusters } from "./clusters";
import type { Database } from "./database";
import { openForReading, openForWriting, openIfCurrent } from "./open";
import { failureOf } from "./problems";
import { identityIn, Recording, type Sighting } from "./recording";

/** The history database. Whatever fails in it is thrown as a `Problem`. */
export class HistoryStore {
  /** Identifying a cluster loads its nodes, and a stale one is asked about again and again. */
  private readonly ids = new WeakMap<Capture, number>();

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

  /** For a command that was not asked about the past, and so must not migrate the file. */
  static async ifCurrent(file: string): Promise<HistoryStore | null> {
    const database = await openIfCurrent(file);
    return database && new HistoryStore(database, file);
  }

  clusters(): StoredCluster[] {
    return this.read(storedClusters);
  }

  /** The id of the cluster that a capture is of, or null if history does not know it. */
  identify(name: string, capture: Capture): number | null {
    const id = this.ids.get(capture) ?? this.read((database) => identify(database, name, identityIn(capture))?.id);
    if (id !== undefined) this.ids.set(capture, id);
    return id ?? null;
  }

  begin(sighting: Sighting): Recording {
    return this.write(
      (database) => new Recording(database, sighting, identify(database, sighting.name, identityIn(sighting.capture))),
    );
  }

  /** Like `begin`, but if the cluster is among `recorded`, it only adds the name and returns the cluster's id. */
  beginUnlessAmong(recorded: readonly number[], sighting: Sighting): Recording | number {
    return this.write((database) => {
      const match = identify(database, sighting.name, identityIn(sighting.capture));
      if (!match || !recorded.includes(match.id)) return new Recording(database, sighting, match);
      nameCluster(database, match.id, sighting.name);
      return match.id;
    });
  }

  /** All of `work` sees the same data. */
  read<Result>(work: (database: Database) => Result): Result {
    return this.guarded(() => this.database.read(() => work(this.database)));
  }

  /** All of `work` is stored, or none of it. That includes the calls of recordings. */
  write<Result>(work: (database: Database) => Result): Result {
    return this.guarded(() => this.database.write(() => work(this.database)));
  }

  close(): void {
    this.guarded(() => this.database.checkpoint());
    this.database.close();
  }

  private guarded<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw failureOf(error, this.file);
    }
  }
}
