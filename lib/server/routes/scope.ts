import type { Assessment } from "@/lib/core/assess/assessment";
import { kindsNeeded } from "@/lib/core/assess/examine";
import { Problem } from "@/lib/core/common/problem";
import type { Moment } from "@/lib/core/history/time";
import { isPacked, unpackClusters } from "@/lib/core/inventory/cluster-set";
import type { Query } from "@/lib/core/inventory/query";
import { displayNames } from "@/lib/core/platforms/cluster-name";
import type { ClusterStore } from "@/lib/runtime/cluster-store";
import type { Fleet } from "@/lib/runtime/fleet";
import { criteriaFor, type FindingReference, nodesOfFinding } from "../screens/finding-link";

export interface Scope {
  /** The clusters that the query names, or else all that are connected. */
  readonly selected: Assessment[];
  /** What `total` counts: the whole fleet, unless the query is about imports alone or about the past. */
  readonly visible: Assessment[];
  /** The query, with an import's name resolved to its clusters, and a finding to its nodes. */
  readonly query: Query;
}

interface Asked {
  readonly query: Query;
  readonly finding?: FindingReference;
  readonly at?: Moment;
}

export async function scopeOf(fleet: Fleet, { query, finding, at }: Asked): Promise<Scope> {
  if (finding && at)
    throw new Problem(
      "bad-parameter",
      "finding: a finding is about the present, so it cannot be combined with a past time.",
      "Leave out at.",
    );
  const names = clusterNames(fleet, query.filters.get("cluster") ?? []);
  if (names.some((name) => isPacked(name) && fleet.find(name).length === 0)) {
    const hint = "Its context may have been renamed or removed. Choose the clusters again.";
    throw new Problem("unknown-cluster", "This link names a cluster that the server does not know.", hint, 404);
  }
  const selected = fleet.select(names);
  const importsAlone = names.length > 0 && !selected.some((cluster) => fleet.listed.includes(cluster));
  const known = [...new Set([...fleet.listed, ...selected])];

  const filters = new Map(query.filters);
  if (names.length > 0) filters.set("cluster", namesOf(selected));
  if (finding) {
    const nodes = await findNodes(fleet, selected, finding);
    filters.set("name", filters.get("name")?.filter((name) => nodes.includes(name)) ?? nodes);
  }
  const past = at && (await fleet.history.assessmentsAt(selected, at));
  return {
    selected: past ?? selected.map((cluster) => cluster.assessment()),
    visible: past ?? (importsAlone ? selected : known).map((cluster) => cluster.assessment()),
    query: {
      ...query,
      filters,
      clusterLabels: query.search ? displayNames(namesOf(known), fleet.criteria().clusters) : undefined,
    },
  };
}

/** The scope of a dashboard page. `inCluster` narrows it to one cluster, as a click on a chart does. */
export async function pageScopeOf(fleet: Fleet, asked: Asked & { inCluster?: string }): Promise<Scope> {
  const { query, inCluster } = asked;
  const clusters = orThoseAtStart(fleet, query.filters.get("cluster") ?? []);
  const scope = await scopeOf(fleet, {
    ...asked,
    query: { ...query, filters: new Map([...query.filters, ["cluster", clusters]]) },
  });
  const filters = new Map(scope.query.filters);
  if (inCluster === undefined) filters.delete("cluster");
  else filters.set("cluster", [fleet.ownName(inCluster)]);
  return { ...scope, query: { ...scope.query, filters } };
}

/**
 * On a page, naming no cluster means those that the server was started on. So a page does not change when someone else
 * connects a context.
 */
export function orThoseAtStart(fleet: Fleet, values: readonly string[]): readonly string[] {
  return values.length > 0 ? values : fleet.options.chosen.map(({ name }) => name);
}

/** The clusters that a `cluster` parameter names or, without one, all that are connected. */
export function selectClusters(fleet: Fleet, values: readonly string[]): ClusterStore[] {
  return fleet.select(clusterNames(fleet, values));
}

/** The names that the values of a `cluster` parameter stand for. */
export function clusterNames(fleet: Fleet, values: readonly string[]): readonly string[] {
  return unpackClusters(values, namesOf(fleet.listed));
}

function namesOf(clusters: readonly ClusterStore[]): string[] {
  return clusters.map(({ source }) => source.name);
}

async function findNodes(fleet: Fleet, clusters: ClusterStore[], finding: FindingReference): Promise<string[]> {
  const [cluster] = clusters;
  if (!cluster || clusters.length > 1) {
    throw new Problem("bad-parameter", "finding: this parameter needs exactly one cluster.", "Add cluster=NAME.");
  }
  const kinds = kindsNeeded(finding.question, criteriaFor(finding, fleet.criteria()));
  return (await cluster.results.of({ job: nodesOfFinding, asked: finding, kinds })).result;
}
