// Which pod is on which host at one moment of a rehearsal, and the scheduler's filters on that.
import { unique } from "@/lib/core/common/collections";
import type { HostPort } from "@/lib/core/model/placement";
import type { Group, Topology } from "./groups";
import type { Drain, Host } from "./hosts";
import { isCordoned } from "./hosts";
import { adjust, memo } from "./memo";
import type { Replica, Shape, Stage } from "./stage";

export type HostState = "open" | "cordoned" | "down" | "absent";

/** How many there are in each domain. */
type Counts = Map<string, number>;

/** The hosts that had room when a search for a shape last failed, and how long `Board.#freed` was by then. */
interface Shortlist {
  readonly hosts: readonly Host[];
  readonly asOf: number;
}

/** Checking a longer shortlist at every search would cost more than it saves. */
const LONGEST_SHORTLIST = 64;
const NONE: ReadonlyMap<string, number> = new Map();

export class Board {
  readonly #free: Float64Array;
  readonly #states: HostState[];
  readonly #residents: Replica[][];
  readonly #members = new Map<Group, Counts>();
  /** The pods that have an anti-affinity to a group, and so keep its members away. */
  readonly #avoiders = new Map<Group, Counts>();
  readonly #hostsIn = new Map<Topology, Counts>();
  /** Hosts in the order in which they gained room. In a full cluster, only these need another look. */
  readonly #freed: Host[] = [];
  readonly #shortlists = new Map<Shape, Shortlist>();
  #newest: Host | null = null;
  #searches = 0;

  /** Today's cluster, with the replicas for which `keeps` holds. */
  constructor(
    private readonly stage: Stage,
    keeps: (replica: Replica) => boolean = () => true,
  ) {
    this.#free = stage.allocatable.slice();
    this.#states = stage.hosts.map(() => "absent");
    this.#residents = stage.hosts.map(() => []);
    for (const host of stage.hosts) if (!host.isNew) this.#setState(host, stateToday(host));
    for (const replica of stage.replicas) if (replica.home && keeps(replica)) this.add(replica, replica.home);
  }

  stateOf({ index }: Host): HostState {
    return this.#states[index] ?? "absent";
  }

  residentsOf({ index }: Host): readonly Replica[] {
    return this.#residents[index] ?? [];
  }

  membersOf(group: Group): ReadonlyMap<string, number> {
    return this.#members.get(group) ?? NONE;
  }

  freeOn({ index }: Host, resource: number): number {
    return this.#free[index * this.stage.resources.length + resource] ?? 0;
  }

  add(replica: Replica, host: Host): void {
    this.#residents[host.index]?.push(replica);
    this.#count(replica.shape, host, 1);
  }

  remove(replica: Replica, host: Host): void {
    this.#takeOff(replica, host);
    if (this.#freed.at(-1) !== host) this.#freed.push(host);
  }

  /** Tries something with more pods on the board, and takes them off again. */
  trial<Result>(work: (place: (replica: Replica, host: Host) => void) => Result): Result {
    const placed: [Replica, Host][] = [];
    const result = work((replica, host) => {
      this.add(replica, host);
      placed.push([replica, host]);
    });
    for (const [replica, host] of placed) this.#takeOff(replica, host);
    return result;
  }

  beginDrain({ host, successor, addsFirst }: Drain): void {
    if (addsFirst) this.#join(successor, host);
    if (this.stateOf(host) === "open") this.#setState(host, "cordoned");
  }

  /** Brings the host back or replaces it. Gives the pods that had landed on it again and go down with it. */
  endDrain({ host, successor, addsFirst }: Drain): Replica[] {
    if (successor === host) {
      this.#setState(host, stateToday(host));
      this.#offer(host);
      return [];
    }
    if (!addsFirst) this.#join(successor, host);
    const residents = [...this.residentsOf(host)];
    for (const replica of residents) this.#takeOff(replica, host);
    this.#setState(host, "absent");
    return residents.filter(({ shape }) => !shape.stays);
  }

  /** A host with room for which `accepts` holds. It tries the newest first, which the scheduler favours for being empty. */
  find(shape: Shape, accepts: (host: Host) => boolean): Host | null {
    const newest = this.#newest;
    if (newest && shape.suitable.includes(newest) && this.hasRoom(shape, newest) && accepts(newest)) return newest;

    const hosts = this.candidatesFor(shape);
    const start = this.#searches++;
    const roomy: Host[] = [];
    for (let tried = 0; tried < hosts.length; tried++) {
      const host = hosts[(start + tried) % hosts.length];
      if (!host || !this.hasRoom(shape, host)) continue;
      if (accepts(host)) return host;
      roomy.push(host);
    }
    this.#remember(shape, roomy);
    return null;
  }

  /** The suitable hosts, less some that are known to have no room. */
  candidatesFor(shape: Shape): readonly Host[] {
    const { suitable } = shape;
    const shortlist = this.#shortlists.get(shape);
    if (!shortlist || this.#freed.length - shortlist.asOf > suitable.hosts.length) return suitable.hosts;
    const changed = this.#freed.slice(shortlist.asOf).filter((host) => suitable.includes(host));
    const hosts = unique([...shortlist.hosts, ...changed].filter((host) => this.hasRoom(shape, host)));
    this.#remember(shape, hosts);
    return hosts;
  }

  /** Of these hosts, those that would have the largest share left of what the pod requests. */
  emptiestFor(shape: Shape, hosts: readonly Host[]): Host[] {
    const shares = hosts.map((host) => this.#shareLeft(shape, host));
    const largest = shares.reduce((a, b) => Math.max(a, b), 0);
    return hosts.filter((_, index) => shares[index] === largest);
  }

  /** The filters that look at this host alone. */
  hasRoom(shape: Shape, host: Host): boolean {
    return this.isOpenTo(shape, host) && this.hasResources(shape, host) && this.hasPorts(shape, host);
  }

  /** The filters that look at the other pods in the host's domains. */
  suitsNeighbours(shape: Shape, host: Host): boolean {
    return !this.repels(shape, host) && this.attracts(shape, host) && this.keepsSpread(shape, host);
  }

  isOpenTo({ toleratesCordon }: Shape, host: Host): boolean {
    const state = this.stateOf(host);
    return state === "open" || (state === "cordoned" && toleratesCordon);
  }

  hasResources({ requests }: Shape, host: Host): boolean {
    for (const { resource, amount } of requests) if (amount > this.freeOn(host, resource)) return false;
    return true;
  }

  hasPorts({ pod }: Shape, host: Host): boolean {
    return pod.placement.hostPorts.every(
      (wanted) =>
        !this.residentsOf(host).some((other) => other.pod.placement.hostPorts.some((held) => clash(wanted, held))),
    );
  }

  /** Whether an anti-affinity keeps it away, be it the pod's own or that of a pod which is already there. */
  repels({ avoids, memberOf }: Shape, host: Host): boolean {
    return (
      avoids.some((group) => countAt(this.#members, group, host) > 0) ||
      memberOf.some((group) => countAt(this.#avoiders, group, host) > 0)
    );
  }

  attracts({ seeks, memberOf }: Shape, host: Host): boolean {
    if (seeks.every((group) => countAt(this.#members, group, host) > 0)) return true;
    // The first pod of a group that seeks its own kind may go to any domain.
    return seeks.every(
      (group) =>
        group.topology.domainOf(host) !== undefined && memberOf.includes(group) && this.membersOf(group).size === 0,
    );
  }

  keepsSpread({ spreads, memberOf }: Shape, host: Host): boolean {
    return spreads.every(({ group, constraint: { maxSkew, minDomains } }) => {
      if (group.topology.domainOf(host) === undefined) return false;
      const neededEverywhere = countAt(this.#members, group, host) + Number(memberOf.includes(group)) - maxSkew;
      if (neededEverywhere <= 0) return true;
      const domains = this.#hostsIn.get(group.topology) ?? NONE;
      if (domains.size < minDomains) return false;
      const members = this.membersOf(group);
      for (const domain of domains.keys()) if ((members.get(domain) ?? 0) < neededEverywhere) return false;
      return true;
    });
  }

  /** Summed over the pod's requests. A host that does not say what it has counts as empty. */
  #shareLeft({ requests }: Shape, host: Host): number {
    let sum = 0;
    for (const { resource, amount } of requests) {
      const whole = this.stage.allocatable[host.index * this.stage.resources.length + resource] ?? 0;
      sum += Number.isFinite(whole) ? (this.freeOn(host, resource) - amount) / whole : 1;
    }
    return sum;
  }

  #takeOff(replica: Replica, host: Host): void {
    const residents = this.#residents[host.index] ?? [];
    residents.splice(residents.indexOf(replica), 1);
    this.#count(replica.shape, host, -1);
  }

  /** A new host runs the DaemonSets of the one that it replaces. */
  #join(host: Host, predecessor: Host): void {
    this.#setState(host, "open");
    for (const replica of this.residentsOf(predecessor)) if (replica.shape.stays) this.add(replica, host);
    this.#offer(host);
  }

  #offer(host: Host): void {
    this.#newest = host;
    this.#freed.push(host);
  }

  #remember(shape: Shape, hosts: readonly Host[]): void {
    if (hosts.length > LONGEST_SHORTLIST) this.#shortlists.delete(shape);
    else this.#shortlists.set(shape, { hosts, asOf: this.#freed.length });
  }

  /** Some topologies count a host, and the pods on it, only while it is open. So all is counted out and in again. */
  #setState(host: Host, state: HostState): void {
    this.#countHost(host, -1);
    this.#states[host.index] = state;
    this.#countHost(host, 1);
  }

  #countHost(host: Host, by: number): void {
    for (const topology of this.stage.topologies) this.#tally(this.#hostsIn, topology, topology, host, by);
    for (const { shape } of this.residentsOf(host)) this.#count(shape, host, by);
  }

  #count({ requests, memberOf, avoids }: Shape, host: Host, by: number): void {
    const row = host.index * this.stage.resources.length;
    for (const { resource, amount } of requests) this.#free[row + resource] = this.freeOn(host, resource) - by * amount;
    for (const group of memberOf) this.#tally(this.#members, group, group.topology, host, by);
    for (const group of avoids) this.#tally(this.#avoiders, group, group.topology, host, by);
  }

  #tally<Key>(tallies: Map<Key, Counts>, key: Key, topology: Topology, host: Host, by: number): void {
    const domain = topology.domainOf(host);
    const state = this.stateOf(host);
    if (domain === undefined || state === "absent" || (state !== "open" && topology.leavesOutCordoned)) return;
    adjust(
      memo(tallies, key, () => new Map()),
      domain,
      by,
    );
  }
}

function stateToday({ node }: Host): HostState {
  if (!node.ready) return "down";
  return isCordoned(node) ? "cordoned" : "open";
}

function countAt(tallies: ReadonlyMap<Group, Counts>, group: Group, host: Host): number {
  const domain = group.topology.domainOf(host);
  return domain === undefined ? 0 : (tallies.get(group)?.get(domain) ?? 0);
}

function clash(a: HostPort, b: HostPort): boolean {
  const sameAddress = a.address === null || b.address === null || a.address === b.address;
  return a.port === b.port && a.protocol === b.protocol && sameAddress;
}
