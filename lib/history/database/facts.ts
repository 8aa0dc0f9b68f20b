// What is known of a cluster as a whole. Each kind is stored again only when it differs.
import type { AddonVersion, JudgedUpgrade } from "@/lib/core/diff/side";
import type { Period } from "@/lib/core/history/coverage";
import type { ComponentPod } from "@/lib/core/model/component-pod";
import type { Evidence } from "@/lib/core/model/evidence";
import type { ReportedVersion } from "@/lib/core/model/server-version";
import type { Database } from "./database";

export interface Facts {
  /** Its pods leave out kube-proxy's, which are stored with their nodes. */
  controlPlane: { readonly server: Evidence<ReportedVersion>; readonly componentPods: Evidence<ComponentPod> };
  addons: readonly AddonVersion[];
  upgrade: JudgedUpgrade;
}

interface FactRow {
  at: number;
  confirmed: number;
  value: string;
}

function rowAt(database: Database, cluster: number, kind: keyof Facts, at: number): FactRow | undefined {
  return database.rows<FactRow>(
    `SELECT at, confirmed, value FROM facts
     WHERE cluster = :cluster AND kind = :kind AND at <= :at ORDER BY at DESC LIMIT 1`,
    { cluster, kind, at },
  )[0];
}

export function factAt<Kind extends keyof Facts>(
  database: Database,
  cluster: number,
  kind: Kind,
  at: number,
): { value: Facts[Kind]; confirmed: number } | null {
  const row = rowAt(database, cluster, kind, at);
  return row ? { value: JSON.parse(row.value), confirmed: Math.min(row.confirmed, at) } : null;
}

/** Each value of a kind in a period, and the one that held at its start, oldest first. */
export function factsIn<Kind extends keyof Facts>(
  database: Database,
  cluster: number,
  kind: Kind,
  { since, until }: Period,
): { at: number; value: Facts[Kind] }[] {
  const rows = database.rows<FactRow>(
    "SELECT at, value FROM facts WHERE cluster = :cluster AND kind = :kind AND at BETWEEN :since AND :until ORDER BY at",
    { cluster, kind, since: rowAt(database, cluster, kind, since)?.at ?? since, until },
  );
  return rows.map(({ at, value }) => ({ at, value: JSON.parse(value) }));
}

export function writeFact<Kind extends keyof Facts>(
  database: Database,
  cluster: number,
  kind: Kind,
  at: number,
  fact: Facts[Kind],
): void {
  const value = JSON.stringify(fact);
  const last = rowAt(database, cluster, kind, at);
  database.run("INSERT OR REPLACE INTO facts VALUES (:cluster, :kind, :since, :at, :value)", {
    cluster,
    kind,
    since: last?.value === value ? last.at : at,
    at,
    value,
  });
}

/** The first time that a kind was stored after `since`. */
export function firstFactAfter(database: Database, cluster: number, kind: keyof Facts, since: number): number | null {
  const sql = "SELECT min(at) FROM facts WHERE cluster = :cluster AND kind = :kind AND at > :since";
  return database.value<number | null>(sql, { cluster, kind, since }) ?? null;
}
