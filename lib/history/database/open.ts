import { existsSync } from "node:fs";
import path from "node:path";
import { dataFolder } from "@/lib/storage/data-folder";
import { Database } from "./database";
import { unusable } from "./problems";
import { APPLICATION_ID, MIGRATIONS } from "./schema";

export function historyFile(): string {
  return path.join(dataFolder(process.env), "history.sqlite");
}

/** Creates or migrates the file. Nothing is written to one that is damaged, newer or not Skewboard's. */
export function openForWriting(file: string, migrations: readonly string[] = MIGRATIONS): Promise<Database> {
  return Database.open(file, (database) => {
    pendingMigrations(database, migrations);
    if (database.value("PRAGMA quick_check(1)") !== "ok") throw unusable(file, "damaged");
    // With a write-ahead log, a commit outlasts a killed process, and readers never wait for the writer.
    database.execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304");
    migrate(database, migrations);
  });
}

/** Null if nothing has been recorded there, or if the file is older and may not be migrated. */
export async function openForReading(file: string, mayMigrate: boolean): Promise<Database | null> {
  if (!existsSync(file)) return null;
  const database = await Database.open(file, (opened) =>
    (mayMigrate ? migrate : pendingMigrations)(opened, MIGRATIONS),
  );
  if (pendingMigrations(database, MIGRATIONS).length === 0) return database;
  database.close();
  return null;
}

/** Refuses a file that is newer or not Skewboard's. */
function pendingMigrations(database: Database, migrations: readonly string[]): readonly string[] {
  if (database.value("SELECT count(*) FROM sqlite_master") === 0) return migrations;
  if (database.value("PRAGMA application_id") !== APPLICATION_ID) throw unusable(database.file, "foreign");
  const version = database.value<number>("PRAGMA user_version") ?? 0;
  if (version > migrations.length) throw unusable(database.file, "newer");
  return migrations.slice(version);
}

function migrate(database: Database, migrations: readonly string[]): void {
  if (pendingMigrations(database, migrations).length === 0) return;
  // A migration may drop a table to rebuild it, which would otherwise delete every row that refers to it.
  database.execute("PRAGMA foreign_keys = OFF");
  database.write(() => {
    // The version is read again, since another process may have migrated it while this one waited.
    for (const migration of pendingMigrations(database, migrations)) database.execute(migration);
    database.execute(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${migrations.length}`);
  });
  database.execute("PRAGMA foreign_keys = ON");
}
