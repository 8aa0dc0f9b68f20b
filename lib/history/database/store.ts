import type { Capture } from "@/lib/core/evidence/capture";
import { identify, type StoredCluster, storedClusters } from "./clusters";
import type { Database } from "./database";
import { openForReading, openForWriting } from "./open";
import { failureOf } from "./problems";
import { identityIn, Recording, type Sighting } from "./recording";

/** The history database. Whatever fails in it is thrown as a `Problem`. */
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

  clusters(): StoredCluster[] {
    return this.read(storedClusters);
  }

  /** The id of the cluster that a capture is of, or null if history does not know it. */
  identify(name: string, capture: Capture): number | null {
    return this.read((database) => identify(database, name, identityIn(capture))?.id ?? null);
  }

  begin(sighting: Sighting): Recording {
    return this.write((database) => new Recording(database, sighting));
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
