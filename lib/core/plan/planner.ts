import { groupBy, least } from "@/lib/core/common/collections";
import type { Cluster } from "@/lib/core/model/cluster";
import type { Move, NodeMove, Strategy, Successor } from "@/lib/core/model/move";
import { maxSkewOf } from "@/lib/core/model/skew";
import type { Minor } from "@/lib/core/versions/kubernetes";
import { compareNatural } from "@/lib/core/versions/version";
import type { PlanOptions } from "./moves";
import type { PoolRanks } from "./pool-order";
import type { Goal, Position, Unit } from "./units";
import { oldestIn, unitsOf } from "./units";

interface Floors {
  readonly kubelet: Minor;
  readonly kubeProxy: Minor;
}

/** Records moves, and keeps track of where they leave each node. */
export class Planner {
  readonly moves: Move[] = [];
  private readonly units: readonly Unit[];
  private readonly positions: readonly Position[];
  private readonly poolRanks: PoolRanks;
  /** The nodes that are still on a retired image. */
  private readonly successors = new Map<Position, Successor>();

  constructor(
    private readonly cluster: Cluster,
    private readonly goal: Goal,
    strategy: Strategy,
    { poolRanks = new Map(), successors = new Map() }: PlanOptions,
  ) {
    this.units = unitsOf(cluster, goal, strategy);
    this.positions = this.units.flatMap(({ members }) => members);
    this.poolRanks = poolRanks;
    for (const { members } of this.units) {
      // A provider's pool is replaced as a whole, even if only some of its nodes show the retired image.
      const ofPool = members.map(({ node }) => (node.pool === null ? undefined : successors.get(node))).find(Boolean);
      for (const position of members) {
        const successor = successors.get(position.node) ?? ofPool;
        if (successor) this.successors.set(position, successor);
      }
    }
  }

  /**
   * Upgrades the nodes and kube-proxy that are older than `floors` to `to`, the control plane's minor. It goes in
   * stages where a minor may not be skipped, or where a kubelet and its kube-proxy would otherwise drift too far apart.
   * A pool on a retired image is replaced as soon as its successor is offered, so that a failure shows before the
   * control plane is upgraded.
   */
  catchUp(to: Minor, floors: Floors): void {
    const replaced = new Set(this.units.filter((unit) => this.isReplacedAt(to, unit)));
    for (const [position, { since }] of this.successors) {
      if (since <= to) position.minor = Math.min(position.minor ?? to, to - 1);
    }
    const lags = (unit: Unit): boolean =>
      oldestIn(unit) < (unit.keepsPace || replaced.has(unit) ? to : Math.min(floors.kubelet, to));
    const proxyLags = ({ proxy }: Position): boolean => proxy !== null && proxy < Math.min(floors.kubeProxy, to);

    for (;;) {
      const lagging = this.units.filter(lags);
      if (lagging.length === 0 && !this.positions.some(proxyLags)) return;
      // Control-plane nodes go first. Meanwhile other nodes move only if they hold kube-proxy back, and never past a
      // control-plane node.
      const servers = lagging.filter(({ isServer }) => isServer);
      const ceiling = Math.min(to, ...servers.map(oldestIn));
      const progressed =
        (servers.length > 0 && this.advance(servers, to)) ||
        this.advance(
          lagging.filter((unit) => oldestIn(unit) < ceiling),
          ceiling,
        );
      if (!progressed) throw new Error("The planner cannot bring the nodes and kube-proxy level.");
    }
  }

  moveControlPlane(to: Minor): void {
    this.moves.push({ action: "control-plane", to });
    if (this.cluster.platform.playbook.kubeProxyFollowsControlPlane) this.raiseProxies(to);
  }

  /** Adds a move of kube-proxy if any is below `to`, and returns whether it did. */
  moveProxy(to: Minor): boolean {
    const moved = this.raiseProxies(to);
    if (moved) this.moves.push({ action: "kube-proxy", to });
    return moved;
  }

  moveNodes(to: Minor, chosen: (unit: Unit) => boolean): void {
    this.record(
      to,
      this.units.filter((unit) => oldestIn(unit) < to && chosen(unit)),
    );
  }

  /** Gives each rolled pool a new image at its current minor. If its nodes differ, the newest minor is used. */
  rollPools(): void {
    const minorOf = ({ members }: Unit): Minor =>
      members.reduce((newest, { node }) => Math.max(newest, node.kubelet.minor ?? 0), 0) || this.goal.minor;
    const rolled = this.inOrder(this.units.filter(({ isRolled }) => isRolled));
    for (const [unit, ...alike] of groupBy(rolled, (each) => `${each.stepKey} ${minorOf(each)}`).values()) {
      if (!unit) continue;
      const moving = [unit, ...alike].flatMap(({ members }) => members);
      this.addMove(moving, { to: minorOf(unit), newImage: true, keepsVersion: true });
    }
  }

  /** Nodes whose version cannot be read must still reach the target, so they are moved last. */
  moveUnreadable(to: Minor): void {
    this.record(
      to,
      this.units.filter(({ members }) => members.some(({ minor }) => minor === null)),
    );
    const untagged = this.positions.some(({ node, proxy }) => {
      const { source, comesWithNode } = this.cluster.kubeProxyOf(node);
      return source === "pod" && !comesWithNode && proxy === null;
    });
    const planned = this.moves.some((move) => move.action === "kube-proxy" && move.to === to);
    if (untagged && !planned && !this.cluster.platform.playbook.kubeProxyFollowsControlPlane) {
      this.moves.push({ action: "kube-proxy", to });
    }
  }

  /**
   * Makes one move towards `to`, and returns whether it could. It first tries units that can reach their next minor,
   * then kube-proxy, and last units that the skew with kube-proxy allows to go only part of the way.
   */
  private advance(units: readonly Unit[], to: Minor): boolean {
    const wanted = (unit: Unit): Minor => (unit.skipsMinors || this.isReplacedAt(to, unit) ? to : oldestIn(unit) + 1);
    const free = units.filter((unit) => wanted(unit) <= farthestFor(unit, to));
    const held = units.filter((unit) => oldestIn(unit) < farthestFor(unit, to));
    return (
      this.moveLowest(free, wanted) ||
      this.moveProxy(this.farthestProxy(to)) ||
      this.moveLowest(held, (unit) => farthestFor(unit, to))
    );
  }

  /**
   * Moves the units whose next minor is the lowest, so that they catch up and can share later steps with the others.
   */
  private moveLowest(units: readonly Unit[], stageOf: (unit: Unit) => Minor): boolean {
    const lowest = least(groupBy(units, stageOf), ([a], [b]) => a - b);
    if (lowest) this.record(...lowest);
    return lowest !== undefined;
  }

  /** How far kube-proxy can go towards `to` without getting too far ahead of a kubelet on the same node. */
  private farthestProxy(to: Minor): Minor {
    const kubelets = this.positions.flatMap(({ minor, proxy }) => (proxy !== null && proxy < to ? (minor ?? []) : []));
    const oldest = least(kubelets, (a, b) => a - b) ?? to;
    return Math.min(to, oldest + maxSkewOf(oldest + 3));
  }

  private raiseProxies(to: Minor): boolean {
    const behind = this.positions.filter(({ proxy }) => proxy !== null && proxy < to);
    for (const position of behind) position.proxy = to;
    return behind.length > 0;
  }

  private isReplacedAt(to: Minor, { members }: Unit): boolean {
    return members.some((position) => this.successorAt(to, position) !== undefined);
  }

  private successorAt(to: Minor, position: Position): Successor | undefined {
    const successor = this.successors.get(position);
    return successor && successor.since <= to ? successor : undefined;
  }

  private inOrder(units: readonly Unit[]): Unit[] {
    const rankOf = ({ group }: Unit): number => this.poolRanks.get(group) ?? 0;
    return units.toSorted((a, b) => a.tier - b.tier || rankOf(a) - rankOf(b) || compareNatural(a.stepKey, b.stepKey));
  }

  private record(to: Minor, units: readonly Unit[]): void {
    const getsImage = (unit: Unit): boolean => unit.isRolled && to === this.goal.minor;
    const steps = groupBy(this.inOrder(units), (unit) => `${unit.stepKey} ${getsImage(unit)} ${unit.keepsVersion}`);
    for (const alike of steps.values()) {
      const [unit] = alike;
      const image = unit && getsImage(unit) ? { newImage: true, keepsVersion: unit.keepsVersion } : {};
      const moving = alike.flatMap(({ members }) => members).filter(({ minor }) => minor === null || minor < to);
      for (const position of moving) position.minor = to;
      for (const [successor, part] of groupBy(moving, (position) => this.successorAt(to, position))) {
        this.addMove(part, { to, ...image, ...(successor && changeOfImage(successor, part, to)) });
        if (successor) for (const position of part) this.successors.delete(position);
      }
    }
  }

  private addMove(moving: readonly Position[], move: Omit<NodeMove, "action" | "nodes">): void {
    const [first, ...rest] = moving.map(({ node }) => node);
    if (first) this.moves.push({ action: "nodes", nodes: [first, ...rest], ...move });
  }
}

function changeOfImage({ image, keepsPool }: Successor, moving: readonly Position[], to: Minor): Partial<NodeMove> {
  if (!keepsPool) return { replaceWith: image };
  return { newImage: true, keepsVersion: moving.every(({ node }) => node.kubelet.minor === to) };
}

/** How far a unit can go towards `to` without getting too far ahead of the kube-proxy on any of its nodes that move. */
function farthestFor({ members }: Unit, to: Minor): Minor {
  return members.reduce(
    (farthest, { minor, proxy }) =>
      proxy === null || (minor ?? 0) >= to ? farthest : Math.min(farthest, proxy + maxSkewOf(proxy)),
    to,
  );
}
