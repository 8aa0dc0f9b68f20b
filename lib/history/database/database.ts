// The only file that knows which library gives SQLite.
import type Libsql from "libsql";

export type Bindings = Readonly<Record<string, string | number | null>>;

/** How long a write waits for another process's. The wait blocks the server, so it is short. */
const BUSY_MS = 1000;

export class Database {
  private readonly statements = new Map<string, Libsql.Statement<unknown[]>>();

  private constructor(private readonly connection: Libsql.Database) {}

  /** The library is native code, so it is loaded only when there is a database to open. */
  static async open(file: string): Promise<Database> {
    const { default: Connection } = await import("libsql");
    const database = new Database(new Connection(file));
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
    const { changes, lastInsertRowid } = this.using(sql, (statement) => statement.run(bindings));
    return { changes, id: Number(lastInsertRowid) };
  }

  /** All of `work` is stored, or none of it. */
  write<Result>(work: () => Result): Result {
    return this.transaction("IMMEDIATE", work);
  }

  /** All of `work` sees the same data, whatever another process writes meanwhile. */
  read<Result>(work: () => Result): Result {
    return this.transaction("DEFERRED", work);
  }

  close(): void {
    this.statements.clear();
    this.connection.close();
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
