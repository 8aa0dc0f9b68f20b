import { formatNumber } from "@/lib/core/common/text";
import type { Manifest } from "@/lib/core/evidence/manifest";
import type { ItemOf, KindName } from "@/lib/core/evidence/registry";
import type { SnapshotCluster } from "@/lib/core/evidence/snapshot";
import type { ReportedVersion } from "@/lib/core/model/server-version";
import type { SignInText, Signs } from "./doubts";
import { MOST_NODES, MOST_RECORDS } from "./limits";
import { addNotice, type Notices, tally } from "./notices";
import { overLimit, type Place, quoted, refusal } from "./refusals";
import { type NodeSighting, reconcile } from "./sightings";

/** What the files say of one cluster's nodes and control plane. */
export interface ClusterContents {
  readonly nodes: Map<string, NodeSighting>;
  /** Keyed by version, so that an API server that several files report counts once. */
  readonly servers: Map<string, ReportedVersion>;
  readonly notices: Notices;
  readonly signs: Signs;
  /** The times in a CSV's `observed_at` column, with null for one that cannot be read. */
  readonly observedAt: Set<string | null>;
  stale: boolean;
}

/**
 * All that was read from the files. The readers in formats/ fill it, and `assemble` turns it into clusters. Its fields
 * are plain data, so that it can pass between processes.
 */
export class Contents {
  /** By the name in the CSV's cluster column. All else belongs to the cluster without a name. */
  readonly clusters = new Map<string | null, ClusterContents>();
  /** The clusters read from snapshots, by name. Nothing from other files is added to them. */
  readonly snapshots = new Map<string, SnapshotCluster>();
  private readonly items = new Map<KindName, Map<string, unknown>>();
  /** The kinds of which the files hold an object, or a typed list of none. */
  readonly present = new Set<KindName>();
  /** The kinds that the collect script read to the end. */
  readonly marked = new Set<KindName>();
  /** The kinds that the user has declared complete in these files. */
  readonly vouched = new Set<KindName>();
  /** The kinds that the collect script or a support bundle failed to read. */
  readonly failed = new Set<KindName>();
  /** The manifests whose API version some release removes. */
  readonly manifests: Manifest[] = [];
  /** How many objects were manifests, which no API server has stored. */
  manifestCount = 0;
  readonly notices: Notices = new Map();
  readonly folderNotices: string[] = [];
  readonly signs: Signs = new Map();
  /** The control plane's version as a person gave it. */
  givenServer: ReportedVersion | null = null;
  /** The kinds that lists have held since the collect script's output began. */
  readonly latelyListed = new Set<KindName>();
  /** The names of the nodes in the list that is being read. kubectl never prints a node twice in one list. */
  private readonly namesInList = new Set<string>();
  /** The newest timestamp in the files, in milliseconds. They cannot have been written before it. */
  newestTimestamp: number | null = null;
  nodeCount = 0;
  /** Counts everything that a format recognises as kubectl's output, even an empty list. */
  recognised = 0;
  /** Like `recognised`, but counts only what a rule or the inventory can use. */
  used = 0;
  /**
   * Set for a folder, whose kubeconfigs and Secrets are skipped and counted. In a file that was chosen by itself they
   * are refused.
   */
  skipsCredentials = false;
  /** How many kubeconfigs and Secrets were skipped. */
  credentials = 0;
  private records = 0;

  cluster(name: string | null): ClusterContents {
    const cluster = this.clusters.get(name) ?? {
      nodes: new Map(),
      servers: new Map(),
      notices: new Map(),
      signs: new Map(),
      observedAt: new Set(),
      stale: false,
    };
    this.clusters.set(name, cluster);
    return cluster;
  }

  /**
   * The records of one kind, other than nodes and versions. They are keyed so that one that comes twice counts once.
   */
  itemsOf<Name extends KindName>(name: Name): Map<string, ItemOf<Name>> {
    const items = this.items.get(name) ?? new Map();
    this.items.set(name, items);
    return items as Map<string, ItemOf<Name>>;
  }

  addNode(sighting: NodeSighting, place: Place, clusterName: string | null = null): void {
    const { nodes, notices, signs } = this.cluster(clusterName);
    const earlier = nodes.get(sighting.node.name);
    const key = `${clusterName}/${sighting.node.name}`;
    const isRepeated = this.namesInList.has(key);
    if (isRepeated) tally(signs, "repeated name", place);
    this.namesInList.add(key);
    if (!earlier) this.countNode(place);
    const { kept, notice } = earlier ? reconcile(earlier, sighting) : { kept: sighting, notice: null };
    nodes.set(kept.node.name, kept);
    if (notice) addNotice(notices, place, notice);
    else if (isRepeated)
      addNotice(notices, place, "a node has the name of an earlier one, so only one of them is shown.");
    this.noteUse();
  }

  addSnapshot(cluster: SnapshotCluster, place: Place): void {
    if (this.snapshots.has(cluster.name)) {
      const cause = `this is a second snapshot of ${quoted(cluster.name)}.`;
      throw refusal("ambiguous-cluster", place, cause, "Bring one of them, or compare the two with skewboard diff.");
    }
    this.snapshots.set(cluster.name, cluster);
    this.noteUse();
  }

  /** Called at the start and end of each file or list: a node may appear again in another list, but not in the same. */
  forgetNames(): void {
    this.namesInList.clear();
  }

  /** Called when a list of these kinds has ended. It cancels an earlier failed read of them. */
  addList(kinds: Iterable<KindName>): void {
    for (const name of kinds) {
      this.latelyListed.add(name);
      this.failed.delete(name);
    }
    this.forgetNames();
  }

  notice(place: Place, text: string): void {
    addNotice(this.notices, place, text);
  }

  /** Adds a notice, and records it as a sign that nodes may be missing. */
  doubt(sign: SignInText, place: Place, text: string): void {
    this.notice(place, text);
    tally(this.signs, sign, place);
  }

  addServer(server: ReportedVersion, clusterName: string | null = null): void {
    const { servers } = this.cluster(clusterName);
    // Only the JSON of kubectl version gives the emulated version, so its text form must not overwrite that.
    if (!servers.get(server.gitVersion)?.emulationMinor) servers.set(server.gitVersion, server);
    this.noteUse();
  }

  noteUse(): void {
    this.recognised++;
    this.used++;
  }

  /** Returns a function that removes the notices and doubts that are added from now on. */
  checkpointNotices(): () => void {
    const { notices, signs } = this;
    const saved = structuredClone({ notices, signs });
    return () => Object.assign(this, saved);
  }

  holdsWorkloads(): boolean {
    return [...this.items.values()].some(({ size }) => size > 0);
  }

  noteTimestamp(timestamp: string | undefined): void {
    const time = Date.parse(timestamp ?? "");
    if (time > (this.newestTimestamp ?? 0)) this.newestTimestamp = time;
  }

  countNode(place: Place): void {
    if (++this.nodeCount <= MOST_NODES) return;
    throw overLimit(place, `there are more nodes than the limit of ${formatNumber(MOST_NODES)}.`);
  }

  /** Called for each object and row, so that millions of tiny ones can exhaust neither time nor memory. */
  countRecord(place: Place): void {
    if (++this.records <= MOST_RECORDS) return;
    throw overLimit(place, `there are more objects and rows than the limit of ${formatNumber(MOST_RECORDS)}.`);
  }
}
