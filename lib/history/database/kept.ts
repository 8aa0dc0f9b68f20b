// What a person has set on the page, such as a rollout's target, as JSON.
import type { Database } from "./database";

export function kept(database: Database, cluster: number, key: string): unknown {
  const sql = "SELECT value FROM kept WHERE cluster = :cluster AND key = :key";
  return JSON.parse(database.value<string>(sql, { cluster, key }) ?? "null");
}

export function keep(database: Database, cluster: number, key: string, value: unknown): void {
  database.run("INSERT OR REPLACE INTO kept VALUES (:cluster, :key, :value)", {
    cluster,
    key,
    value: JSON.stringify(value),
  });
}
