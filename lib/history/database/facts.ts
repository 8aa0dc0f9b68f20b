// Facts about a whole cluster: control plane, add-ons and verdict. A new row is stored only when the value changes.
import type { AddonVersion, JudgedUpgrade } from "@/lib/core/diff/side";
import type { Period } from "@/lib/core/history/coverage";
import type { ComponentPod } from "@/lib/core/model/component-pod";
import type { Evidence } from "@/lib/core/model/evidence";
import type { ReportedVersion } from "@/lib/core/model/server-version";
import type { ClusterTables } from "./database";

export interface Facts {
  /** `componentPods` leaves out the kube-proxy pods, which are stored with their nodes. */
  controlPlane: { readonly server: Evidence<ReportedVersion>; readonly componentPods: Evidence<ComponentPod> };
  addons: readonly AddonVersion[];
  upgrade: JudgedUpgrade;
}

export type FactKind = keyof Facts;

interface StoredFact<Kind extends FactKind> {
  /** When the value was first seen, and when last. */
  readonly at: number;
  readonly confirmed: number;
  readonly value: Facts[Kind];
}

const OF_KIND = "FROM facts WHERE cluster = :cluster AND kind = :kind";

/** Each value of a kind in a period, and the one that held at its start, oldest first. */
export function factsIn<Kind extends FactKind>(tables: ClusterTables, kind: Kind, period: Period): StoredFact<Kind>[] {
  return tables.json(
    `SELECT json_group_array(json_object('at', at, 'confirmed', confirmed, 'value', json(value)) ORDER BY at) ${OF_KIND}
     AND at BETWEEN coalesce((SELECT max(at) ${OF_KIND} AND at <= :since), :since) AND :until`,
    { kind, ...period },
  );
}

export function factAt<Kind extends FactKind>(tables: ClusterTables, kind: Kind, at: number): StoredFact<Kind> | null {
  return factsIn(tables, kind, { since: at, until: at })[0] ?? null;
}

export function writeFact<Kind extends FactKind>(
  tables: ClusterTables,
  kind: Kind,
  at: number,
  fact: Facts[Kind],
): void {
  const value = JSON.stringify(fact);
  const last = factAt(tables, kind, at);
  const since = last && JSON.stringify(last.value) === value ? last.at : at;
  tables.run("INSERT OR REPLACE INTO facts VALUES (:cluster, :kind, :since, :at, :value)", { kind, since, at, value });
}

/** The first time that a kind was stored after `since`. */
export function firstFactAfter(tables: ClusterTables, kind: FactKind, since: number): number | null {
  return tables.value(`SELECT min(at) ${OF_KIND} AND at > :since`, { kind, since });
}
