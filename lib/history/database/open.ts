import { existsSync } from "node:fs";
import path from "node:path";
import { dataFolder } from "@/lib/storage/data-folder";
import { createPrivately, Database } from "./database";
import { failureOf, unusable } from "./problems";
import { APPLICATION_ID, MIGRATIONS } from "./schema";

export function historyFile(): string {
  return path.join(dataFolder(process.env), "history.sqlite");
}

/** Creates or migrates the file. Nothing is written to one that is damaged, newer or not Skewboard's. */
export function openForWriting(file: string, migrations: readonly string[] = MIGRATIONS): Promise<Database> {
  return opened(file, createPrivately, (database) => {
    versionOf(database, file, migrations);
    if (database.value("PRAGMA quick_check(1)") !== "ok") throw unusable(file, "damaged");
    // With a write-ahead log, a commit outlasts a killed process, and readers never wait for the writer.
    database.execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304");
    migrate(database, file, migrations);
  });
}

/** Null if nothing has been recorded there. */
export async function openForReading(file: string): Promise<Database | null> {
  if (!existsSync(file)) return null;
  return opened(file, null, (database) => migrate(database, file, MIGRATIONS));
}

/**
 * Null unless the file can be read without migrating it. An older file is left alone, since an older server may still
 * use it.
 */
export async function openIfCurrent(file: string): Promise<Database | null> {
  if (!existsSync(file)) return null;
  const database = await opened(file, null, (unchecked) => versionOf(unchecked, file, MIGRATIONS));
  if (versionOf(database, file, MIGRATIONS) === MIGRATIONS.length) return database;
  database.close();
  return null;
}

async function opened(
  file: string,
  create: ((file: string) => void) | null,
  prepare: (database: Database) => void,
): Promise<Database> {
  let database: Database | undefined;
  try {
    create?.(file);
    database = await Database.open(file);
    prepare(database);
    return database;
  } catch (error) {
    database?.close();
    throw failureOf(error, file);
  }
}

function versionOf(database: Database, file: string, migrations: readonly string[]): number {
  if (database.value("SELECT count(*) FROM sqlite_master") === 0) return 0;
  if (database.value("PRAGMA application_id") !== APPLICATION_ID) throw unusable(file, "foreign");
  const version = database.value<number>("PRAGMA user_version") ?? 0;
  if (version > migrations.length) throw unusable(file, "newer");
  return version;
}

function migrate(database: Database, file: string, migrations: readonly string[]): void {
  if (versionOf(database, file, migrations) === migrations.length) return;
  // A migration may drop a table to rebuild it, which would otherwise delete every row that refers to it.
  database.execute("PRAGMA foreign_keys = OFF");
  database.write(() => {
    // The version is read again, since another process may have migrated it while this one waited.
    for (const migration of migrations.slice(versionOf(database, file, migrations))) database.execute(migration);
    database.execute(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${migrations.length}`);
  });
  database.execute("PRAGMA foreign_keys = ON");
}
