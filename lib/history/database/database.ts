// The only file that knows which library gives SQLite.
import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import path from "node:path";
import type Libsql from "libsql";

export const IN_MEMORY = ":memory:";

export type Bindings = Readonly<Record<string, string | number | null>>;

/** How long a write waits for another process's write. The wait blocks the server, so it is short. */
const BUSY_MS = 1000;

export class Database {
  private readonly statements = new Map<string, Libsql.Statement<unknown[]>>();

  private lock: Libsql.Database | undefined;

  private constructor(
    private readonly connection: Libsql.Database,
    private readonly openLock: () => Libsql.Database,
  ) {}

  /** The library is native code, so it is loaded only when there is a database to open. */
  static async open(file: string): Promise<Database> {
    const { default: Connection } = await import("libsql");
    const database = new Database(new Connection(file), () => {
      const lock = new Connection(file === IN_MEMORY ? file : createPrivately(`${file}-lock`));
      lock.exec(`PRAGMA busy_timeout = ${BUSY_MS}; PRAGMA journal_mode = OFF`);
      return lock;
    });
    database.execute(`PRAGMA busy_timeout = ${BUSY_MS}; PRAGMA foreign_keys = ON`);
    return database;
  }

  execute(sql: string): void {
    this.connection.exec(sql);
  }

  rows<Row>(sql: string, bindings: Bindings = {}): Row[] {
    return this.using(sql, (statement) => statement.all(bindings) as Row[]);
  }

  /** The first column of the first row. */
  value<Value>(sql: string, bindings: Bindings = {}): Value | undefined {
    return Object.values(this.rows<Record<string, Value>>(sql, bindings)[0] ?? {})[0];
  }

  run(sql: string, bindings: Bindings = {}): { changes: number; id: number } {
    const { changes, lastInsertRowid } = this.write(() => this.using(sql, (statement) => statement.run(bindings)));
    return { changes, id: Number(lastInsertRowid) };
  }

  /** All of `work` is stored, or none of it. */
  write<Result>(work: () => Result): Result {
    return this.connection.inTransaction ? work() : this.alone(() => this.transaction("IMMEDIATE", work));
  }

  /** Moves the write-ahead log into the main file, so that the file can be copied by itself. */
  checkpoint(): void {
    this.alone(() => this.execute("PRAGMA wal_checkpoint(TRUNCATE)"));
  }

  /** All of `work` sees the same data, whatever another process writes meanwhile. */
  read<Result>(work: () => Result): Result {
    return this.transaction("DEFERRED", work);
  }

  close(): void {
    this.statements.clear();
    this.connection.close();
    this.lock?.close();
  }

  /**
   * Before 3.51.3, SQLite can corrupt a file when one process commits while another checkpoints, and libsql has no
   * such release (https://sqlite.org/wal.html#the_wal_reset_bug). A commit may checkpoint after giving up SQLite's own
   * lock, so both hold a lock on a second, empty file. The system frees that if the process is killed.
   */
  private alone<Result>(work: () => Result): Result {
    this.lock ??= this.openLock();
    this.lock.exec("BEGIN EXCLUSIVE");
    try {
      return work();
    } finally {
      this.lock.exec("ROLLBACK");
    }
  }

  private transaction<Result>(mode: string, work: () => Result): Result {
    if (this.connection.inTransaction) return work();
    this.execute(`BEGIN ${mode}`);
    try {
      const result = work();
      this.execute("COMMIT");
      return result;
    } finally {
      // After some failures, such as a full disk, SQLite has already rolled back.
      if (this.connection.inTransaction) this.execute("ROLLBACK");
    }
  }

  private using<Result>(sql: string, use: (statement: Libsql.Statement<unknown[]>) => Result): Result {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    // A statement that has failed is not used again.
    this.statements.delete(sql);
    const result = use(statement);
    this.statements.set(sql, statement);
    return result;
  }
}

/** SQLite would make the file readable by all. It gives its logs the mode of the file. */
export function createPrivately(file: string): string {
  // An existing file is not opened here, because closing it would drop the locks that this process holds on it.
  if (file === IN_MEMORY || existsSync(file)) return file;
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  closeSync(openSync(file, "a", 0o600));
  return file;
}
