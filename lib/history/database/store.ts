import type { Capture } from "@/lib/core/evidence/capture";
import { enterCluster, matchOf, type StoredCluster, storedClusters } from "./clusters";
import type { Database } from "./database";
import { openForReading, openForWriting } from "./open";
import { Recording, type Sighting } from "./recording";

/** An open history file, with every cluster in it. */
export class HistoryStore {
  /** Caches `identify`, which loads a cluster's nodes and is called repeatedly with a stale cluster's capture. */
  private readonly ids = new WeakMap<Capture, number>();

  private constructor(readonly database: Database) {}

  static async forWriting(file: string): Promise<HistoryStore> {
    return new HistoryStore(await openForWriting(file));
  }

  /**
   * Null if nothing has been recorded there, or if the schema is old and `mayMigrate` is false. A command that was not
   * asked about the past must not migrate the file, since an older server may still be using it.
   */
  static async forReading(file: string, { mayMigrate = true } = {}): Promise<HistoryStore | null> {
    const database = await openForReading(file, mayMigrate);
    return database && new HistoryStore(database);
  }

  clusters(): StoredCluster[] {
    return storedClusters(this.database);
  }

  /** The id of the cluster that a capture is of, or null if history does not know it. */
  identify(name: string, capture: Capture): number | null {
    const id = this.ids.get(capture) ?? this.database.read(() => matchOf(this.database, name, capture)?.tables.cluster);
    if (id !== undefined) this.ids.set(capture, id);
    return id ?? null;
  }

  begin(sighting: Sighting): Recording {
    const { database } = this;
    return database.write(() => new Recording(enterCluster(database, sighting.name, sighting.capture), sighting));
  }

  close(): void {
    this.database.checkpoint();
    this.database.close();
  }
}
