// The only file that imports the SQLite library, libsql.
import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import path from "node:path";
import type Libsql from "libsql";
import { failureOf } from "./problems";

export const IN_MEMORY = ":memory:";

type Bindings = Readonly<Record<string, string | number | null>>;
type Statement = Libsql.Statement<unknown[]>;

/** How many milliseconds a write waits for another process's write. The wait blocks the server, so it is short. */
const WAIT_WHILE_BUSY = "PRAGMA busy_timeout = 1000";

interface Connection {
  readonly sqlite: Libsql.Database;
  readonly statements: Map<string, Statement>;
  /** The connection to the lock file. It is opened at the first write, so that reading creates no file. */
  lock?: Libsql.Database;
  connect(file: string): Libsql.Database;
}

/** The database as one cluster sees it: `:cluster` is bound in every statement. */
export type ClusterTables = Database & { readonly cluster: number };

/** A connection to the history file. Every failure is thrown as a `Problem`. */
export class Database {
  readonly cluster: number | null = null;

  private constructor(
    readonly file: string,
    private readonly connection: Connection,
  ) {}

  /** Creates the file if there is none. If `prepare` throws, the file is closed again. */
  static async open(file: string, prepare?: (database: Database) => void): Promise<Database> {
    let database: Database | undefined;
    try {
      // The library is native code, so it is loaded only when there is a database to open.
      const { default: Sqlite } = await import("libsql");
      const connect = (each: string): Libsql.Database => new Sqlite(file === IN_MEMORY ? file : createPrivately(each));
      database = new Database(file, { sqlite: connect(file), statements: new Map(), connect });
      database.execute(`${WAIT_WHILE_BUSY}; PRAGMA foreign_keys = ON`);
      prepare?.(database);
      return database;
    } catch (error) {
      database?.close();
      throw failureOf(error, file);
    }
  }

  of(cluster: number): ClusterTables {
    return Object.assign(new Database(this.file, this.connection), { cluster });
  }

  execute(sql: string): void {
    this.guarded(() => this.connection.sqlite.exec(sql));
  }

  rows<Row>(sql: string, bindings?: Bindings): Row[] {
    return this.using(sql, (statement) => statement.all({ cluster: this.cluster, ...bindings }) as Row[]);
  }

  /** The first column of the first row, or null. */
  value<Value>(sql: string, bindings?: Bindings): Value | null {
    return Object.values(this.rows<Record<string, Value>>(sql, bindings)[0] ?? {})[0] ?? null;
  }

  /** Like `value`, and parses it as JSON. Reading thousands of rows as one JSON text is far faster than row by row. */
  json<Value>(sql: string, bindings?: Bindings): Value {
    return this.guarded(() => JSON.parse(this.value<string>(sql, bindings) ?? "null"));
  }

  run(sql: string, bindings?: Bindings): { changes: number; id: number } {
    const { changes, lastInsertRowid } = this.write(() =>
      this.using(sql, (statement) => statement.run({ cluster: this.cluster, ...bindings })),
    );
    return { changes, id: Number(lastInsertRowid) };
  }

  /** Runs `work` in a transaction, so that all of its writes are stored or none. */
  write<Result>(work: () => Result): Result {
    return this.connection.sqlite.inTransaction ? work() : this.withFileLock(() => this.transaction("IMMEDIATE", work));
  }

  /** Runs `work` in a transaction, so that its queries see the same data whatever another process writes meanwhile. */
  read<Result>(work: () => Result): Result {
    return this.connection.sqlite.inTransaction ? work() : this.guarded(() => this.transaction("DEFERRED", work));
  }

  /** Moves the write-ahead log into the main file, so that the file can be copied by itself. */
  checkpoint(): void {
    this.withFileLock(() => this.execute("PRAGMA wal_checkpoint(TRUNCATE)"));
  }

  close(): void {
    this.connection.statements.clear();
    this.connection.sqlite.close();
    this.connection.lock?.close();
  }

  /**
   * Before 3.51.3, SQLite can corrupt a file when one process commits while another checkpoints, and libsql has no
   * such release (https://sqlite.org/wal.html#the_wal_reset_bug). A commit may checkpoint after giving up SQLite's own
   * lock, so both hold a lock on a second, empty file. The system frees that if the process is killed.
   */
  private withFileLock<Result>(work: () => Result): Result {
    const { connection } = this;
    return this.guarded(() => {
      connection.lock ??= connection.connect(`${this.file}-lock`);
      connection.lock.exec(`${WAIT_WHILE_BUSY}; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE`);
      try {
        return work();
      } finally {
        connection.lock.exec("ROLLBACK");
      }
    });
  }

  private transaction<Result>(mode: string, work: () => Result): Result {
    this.execute(`BEGIN ${mode}`);
    try {
      const result = work();
      this.execute("COMMIT");
      return result;
    } finally {
      // After some failures, such as a full disk, SQLite has already rolled back.
      if (this.connection.sqlite.inTransaction) this.execute("ROLLBACK");
    }
  }

  private using<Result>(sql: string, use: (statement: Statement) => Result): Result {
    const { sqlite, statements } = this.connection;
    return this.guarded(() => {
      const statement = statements.get(sql) ?? sqlite.prepare(sql);
      // The statement leaves the cache while it runs, so that it is not reused if it fails.
      statements.delete(sql);
      const result = use(statement);
      statements.set(sql, statement);
      return result;
    });
  }

  private guarded<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw failureOf(error, this.file);
    }
  }
}

/** Creates the file with mode 0600, which SQLite copies to its logs. SQLite itself would make it readable by all. */
function createPrivately(file: string): string {
  // An existing file is not opened here, because closing it would drop the locks that this process holds on it.
  if (existsSync(file)) return file;
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  closeSync(openSync(file, "a", 0o600));
  return file;
}
