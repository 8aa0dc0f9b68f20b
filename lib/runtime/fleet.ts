import { setMaxListeners } from "node:events";
import type { Criteria } from "@/lib/core/assess/criteria";
import { oncePer } from "@/lib/core/common/collections";
import { Problem, unknownCluster } from "@/lib/core/common/problem";
import { ambiguousCluster, clustersCalled } from "@/lib/core/platforms/cluster-name";
import { History } from "@/lib/history/history";
import type { ClusterSource } from "@/lib/sources/source";
import { Imports, type ReadUpload } from "@/lib/uploads/imports";
import { Background } from "./background";
import { ClusterStore } from "./cluster-store";
import { ClusterRollout } from "./rollouts/rollouts";
import type { Judge } from "./workers/judge";

export interface FleetOptions {
  /** The clusters to connect when the server starts. */
  readonly chosen: readonly ClusterSource[];
  /** Listed, but connected only on request, so that no login prompt opens unasked. */
  readonly others: readonly ClusterSource[];
  readonly criteria: () => Criteria;
  /** Notices about the whole server, such as support dates that could not be loaded. */
  readonly notices: readonly string[];
  readonly readUpload: ReadUpload;
  /** Runs readiness checks, as on worker threads. By default they run on this thread. */
  readonly judge?: Judge;
  /** Ends every watch and event stream. */
  readonly signal: AbortSignal;
}

const ABANDONED_MS = 120_000;

/** Every cluster that a running server knows. */
export class Fleet {
  readonly listed: readonly ClusterStore[];
  readonly imports: Imports;
  readonly rolloutOf = oncePer((store: ClusterStore) => new ClusterRollout(store, this.criteria, this.history));
  readonly background = new Background();
  readonly history: History = new History(this);
  readonly criteria: () => Criteria;
  private readonly byName: ReadonlyMap<string, ClusterStore>;
  private readonly abandonTimers = new Map<ClusterStore, NodeJS.Timeout>();
  /**
   * Clusters that a person disconnected. A page that names one does not reconnect it, or an open tab would undo the
   * Disconnect.
   */
  private readonly disconnected = new Set<ClusterStore>();
  private readonly listeners = new Set<(cluster: ClusterStore) => void>();

  constructor(readonly options: FleetOptions) {
    const { chosen, others, criteria, judge, signal } = options;
    // Every cluster listens to this signal, so Node's warning about many listeners does not apply.
    setMaxListeners(0, signal);
    this.criteria = criteria;
    this.imports = new Imports(options.readUpload, criteria, judge);
    const announce = (cluster: ClusterStore): void => {
      for (const listener of this.listeners) listener(cluster);
    };
    this.listed = [...chosen, ...others].map((source) => new ClusterStore(source, criteria, judge, announce));
    this.byName = new Map(this.listed.map((cluster) => [cluster.source.name, cluster]));
    for (const cluster of this.listed.slice(0, chosen.length)) cluster.open(signal);
  }

  /** Gives the function that unsubscribes. */
  subscribe(listener: (cluster: ClusterStore) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /**
   * The named clusters, connecting those that are idle and were not disconnected. With no name, all that are connected.
   */
  select(names: readonly string[]): ClusterStore[] {
    if (names.length === 0) return this.listed.filter((cluster) => cluster.isOpen);
    const selected = new Set(names.flatMap((name) => this.require(name)));
    for (const cluster of selected) {
      if (this.disconnected.has(cluster)) continue;
      // A file has no watch to end, and listening to the signal would keep an import in memory after it has ended.
      cluster.open(cluster.source.kind === "file" ? undefined : this.options.signal);
      if (this.options.others.includes(cluster.source)) this.closeIfAbandoned(cluster);
    }
    return [...selected];
  }

  disconnect(cluster: ClusterStore): void {
    this.disconnected.add(cluster);
    clearTimeout(this.abandonTimers.get(cluster));
    cluster.close();
  }

  isDisconnected(cluster: ClusterStore): boolean {
    return this.disconnected.has(cluster);
  }

  /** Lets these clusters connect again when they are next selected. */
  allowConnecting(names: readonly string[]): void {
    if (this.disconnected.size === 0) return;
    for (const cluster of names.flatMap((name) => this.find(name))) this.disconnected.delete(cluster);
  }

  /** The one cluster with this name. The name may be left out if the server was started on a single cluster. */
  selectOne(name: string | undefined): ClusterStore {
    const candidates = name === undefined ? this.listed.slice(0, this.options.chosen.length) : this.select([name]);
    const [only] = candidates;
    if (only && candidates.length === 1) return only;
    const names = (only ? candidates : this.listed).map(({ source }) => source.name);
    throw new Problem("bad-parameter", "cluster: one cluster must be named.", `Choose one of ${names.join(", ")}.`);
  }

  /**
   * Finds a cluster by its context name, its alias or a unique short name. An import, or a cluster that only history
   * knows, is found only by its full name.
   */
  find(given: string): readonly ClusterStore[] {
    const [name, ...others] = this.called(given);
    if (name === undefined) return [...this.imports.find(given), ...this.history.findRetired(given)];
    const cluster = this.byName.get(name);
    return cluster && others.length === 0 ? [cluster] : [];
  }

  /** The name of the listed cluster that has this alias or short name. Any other name is given back as it is. */
  ownName(given: string): string {
    const [name = given, ...others] = this.called(given);
    return others.length === 0 ? name : given;
  }

  private called(given: string): string[] {
    // Exact names are looked up in a map, since a page names each of its clusters in every request.
    return this.byName.has(given) ? [given] : clustersCalled(given, [...this.byName.keys()], this.criteria().clusters);
  }

  /**
   * Disconnects an unreachable context that nobody is viewing. Otherwise it would keep exports incomplete, and its
   * login plugin running.
   */
  private closeIfAbandoned(cluster: ClusterStore): void {
    clearTimeout(this.abandonTimers.get(cluster));
    const check = (): void => {
      const { state, error } = cluster.assessment();
      if (state === "error") cluster.close(error);
    };
    this.abandonTimers.set(cluster, setTimeout(check, ABANDONED_MS).unref());
  }

  private require(name: string): readonly ClusterStore[] {
    const found = this.find(name);
    if (found.length > 0) return found;
    const candidates = this.called(name);
    throw candidates.length > 1 ? ambiguousCluster(name, candidates) : unknownCluster(name);
  }
}
