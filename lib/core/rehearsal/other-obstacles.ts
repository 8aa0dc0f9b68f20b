// What keeps a pod from running although the scheduler's filters find it a node.
import { ClusterState } from "./cluster-state";
import { fits } from "./filters";
import type { Obstacle } from "./filters/filter";
import type { Health } from "./health";
import type { ClusterModel, ModelPod } from "./model";
import { NodeSearch } from "./node-search";

export interface SimulationState {
  readonly state: ClusterState;
  readonly health: Health;
  /** See `unexplainedPendingPods`. */
  readonly unexplained: ReadonlySet<string>;
}

export function otherObstacleTo(pod: ModelPod, current: SimulationState): Obstacle | null {
  return refusedToday(pod, current) ?? awaitsPredecessor(pod, current) ?? cannotAttach(pod, current);
}

/**
 * The pods, as namespace/name, that are Unschedulable today although the filters here find them a node. Their cause is
 * unknown, so they are assumed to stay Pending.
 */
export function unexplainedPendingPods(model: ClusterModel): Set<string> {
  const refused = model.pods.filter(({ pod }) => pod.unschedulable !== undefined);
  if (refused.length === 0) return new Set();
  const search = new NodeSearch(new ClusterState(model));
  return new Set(refused.filter(({ podClass }) => search.find(podClass)).map(nameOf));
}

function nameOf({ pod }: ModelPod): string {
  return `${pod.namespace}/${pod.name}`;
}

function refusedToday(pod: ModelPod, { unexplained }: SimulationState): Obstacle | null {
  if (pod.nodeToday || !unexplained.has(nameOf(pod))) return null;
  return {
    cause: `the scheduler says "${pod.pod.unschedulable}"`,
    changes: [],
    doubt: "Skewboard cannot see why, so the cause may be temporary.",
  };
}

function awaitsPredecessor(pod: ModelPod, { health }: SimulationState): Obstacle | null {
  const predecessor = health.unreadyPredecessorOf(pod);
  if (!predecessor) return null;
  const { name } = predecessor.pod;
  return {
    cause: `its StatefulSet is OrderedReady, and makes no later pod while ${name} is not ready`,
    changes: [{ advice: `get ${name} ready`, pod: (each) => (each.name === name ? { ...each, ready: true } : each) }],
    action: `get ${nameOf(predecessor)} ready`,
    doubt: `This resolves itself if ${name} becomes ready.`,
  };
}

/**
 * The scheduler does not know where a ReadWriteOnce disk is attached. If any other node fits the pod, the scheduler may
 * put it there, where the disk cannot attach.
 */
function cannotAttach({ podClass }: ModelPod, { state }: SimulationState): Obstacle | null {
  const held = podClass.sharedDisks.find((disk) => {
    const attachedTo = state.attachmentOf(disk);
    return attachedTo && podClass.suitable.nodes.some((node) => node !== attachedTo && fits(podClass, node, state));
  });
  if (!held) return null;
  return {
    cause: `its claim ${held.claim} is ReadWriteOnce, and a pod on another node holds the volume`,
    changes: [
      {
        advice: `move ${held.claim} to a ReadWriteMany volume`,
        volume: (volume) => (volume.claim === held.claim ? { ...volume, accessModes: ["ReadWriteMany"] } : volume),
      },
    ],
    action: `stop sharing the ReadWriteOnce claim ${held.claim}`,
    doubt: "The scheduler may happen to keep the pods together.",
  };
}
