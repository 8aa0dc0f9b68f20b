// Finds a node for a pod without looking at every node of a large cluster.
import { unique } from "@/lib/core/common/collections";
import type { ClusterState } from "./cluster-state";
import { hasRoom, suitsNeighbours } from "./filters";
import type { ModelNode } from "./nodes";
import type { PodClass } from "./pod-classes";

/** The nodes that had room when a search last failed, and the length of `ClusterState.gainedRoom` at that time. */
interface Shortlist {
  readonly nodes: readonly ModelNode[];
  readonly asOf: number;
}

/** Checking a longer shortlist at every search would cost more than it saves. */
const LONGEST_SHORTLIST = 64;

export class NodeSearch {
  readonly #shortlists = new Map<PodClass, Shortlist>();
  #searches = 0;

  constructor(private readonly state: ClusterState) {}

  /** A node that passes every filter. It tries the newest first, which the scheduler favours for being empty. */
  find(podClass: PodClass): ModelNode | null {
    const { state } = this;
    const { newest } = state;
    const newestHasRoom = newest && podClass.suitable.includes(newest) && hasRoom(podClass, newest, state);
    if (newestHasRoom && suitsNeighbours(podClass, newest, state)) return newest;

    const nodes = this.candidatesFor(podClass);
    const start = this.#searches++;
    const withRoom: ModelNode[] = [];
    for (let tried = 0; tried < nodes.length; tried++) {
      const node = nodes[(start + tried) % nodes.length];
      if (!node || !hasRoom(podClass, node, state)) continue;
      if (suitsNeighbours(podClass, node, state)) return node;
      withRoom.push(node);
    }
    this.#remember(podClass, withRoom);
    return null;
  }

  /** The suitable nodes, less some that are known to have no room. */
  candidatesFor(podClass: PodClass): readonly ModelNode[] {
    const { suitable } = podClass;
    const { gainedRoom } = this.state;
    const shortlist = this.#shortlists.get(podClass);
    if (!shortlist || gainedRoom.length - shortlist.asOf > suitable.nodes.length) return suitable.nodes;
    const changed = gainedRoom.slice(shortlist.asOf).filter((node) => suitable.includes(node));
    const nodes = unique([...shortlist.nodes, ...changed].filter((node) => hasRoom(podClass, node, this.state)));
    this.#remember(podClass, nodes);
    return nodes;
  }

  #remember(podClass: PodClass, nodes: readonly ModelNode[]): void {
    if (nodes.length > LONGEST_SHORTLIST) this.#shortlists.delete(podClass);
    else this.#shortlists.set(podClass, { nodes, asOf: this.state.gainedRoom.length });
  }
}
