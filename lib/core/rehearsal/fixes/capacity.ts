// Fixes that give pods more room: uncordoning nodes, letting a pool grow, adding nodes, and freeing resources.
import { countBy, groupBy, oncePer } from "@/lib/core/common/collections";
import { listOf, plural } from "@/lib/core/common/text";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { workloadOf } from "@/lib/core/evidence/workload-of";
import type { ClusterNode } from "@/lib/core/model/node";
import { isServer } from "@/lib/core/model/node-upgrade";
import { type Autoscaler, MOST_SCALE_UPS, scaledPoolOf } from "../autoscalers";
import type { RehearsalInput } from "../input";
import { withNodeChange } from "../input";
import { addedNameOf, copyOf, realNameOf } from "../nodes";
import { pinOf } from "../obstacles";
import { belongsToNode, isLive } from "../pods";
import type { Amounts } from "../resources";
import { amountsOf, formatAmount, requestsOf, sumOf, toQuantities } from "../resources";
import type { Incident } from "../simulation";
import type { Fix, Trials } from "./trials";
import { workloadIn } from "./trials";

/** A fix that proves too small grows by one node or one shortage at a time, up to this many times. */
const MOST_STEPS = 8;

const nodesByName = oncePer((nodes: readonly ClusterNode[]) => new Map(nodes.map((node) => [node.name, node])));
const podsByNode = oncePer((pods: readonly Pod[]) => groupBy(pods, ({ nodeName }) => nodeName));

export function uncordonNodes(incident: Incident, trials: Trials): Fix | null {
  const suitable = incident.pod.podClass.suitable.nodes.filter(({ isNew }) => !isNew);
  const cordoned = suitable.map(({ original }) => original).filter((node) => node.cordoned && node.ready);
  if (cordoned.length === 0) return null;
  const fix: Fix = {
    advice: `uncordon ${listOf(
      cordoned.map(({ name }) => name),
      MOST_STEPS,
    )}`,
    apply: (input) => [withNodeChange(input, (node) => (cordoned.includes(node) ? copyOf(node, node.name) : node))],
  };
  return cordoned.length <= MOST_STEPS && trials.run(fix, incident) === "cleared" ? fix : null;
}

/** Lets the autoscaler add more nodes to the pool of the node whose drain causes the incident. */
export function raisePoolLimit(incident: Incident, trials: Trials): Fix | null {
  const [drained] = incident.nodes;
  if (!drained || pinOf(incident.pod.podClass, drained)) return null;
  const pool = trials.input.autoscalers
    .flatMap(({ pools }) => pools)
    .find(({ name }) => name === scaledPoolOf(drained.original));
  let room = pool?.room ?? 0;
  return growUntilCleared(incident, trials, () => {
    if (!pool?.raising || room >= pool.templates.length * MOST_SCALE_UPS) return null;
    const raised = { ...pool, room: ++room };
    const raisedIn = (autoscaler: Autoscaler): Autoscaler => ({
      ...autoscaler,
      room: Math.max(room, autoscaler.room ?? Number.POSITIVE_INFINITY),
      pools: autoscaler.pools.map((each) => (each === pool ? raised : each)),
    });
    return {
      advice: pool.raising(room),
      apply: (input) => [{ ...input, autoscalers: input.autoscalers.map(raisedIn) }],
    };
  });
}

/** Adds copies of the node whose drain causes the incident, until the incident no longer happens. */
export function addNodes(incident: Incident, trials: Trials): Fix | null {
  const { cluster } = trials.input;
  const originals: ClusterNode[] = [];
  return growUntilCleared(incident, trials, ({ pod: { podClass }, nodes: [drained] }) => {
    if (!drained || pinOf(podClass, drained)) return null;
    const template = [drained, ...podClass.suitable.nodes].find(
      (node) => podClass.suitable.includes(node) && !isServer(node.original, cluster),
    );
    // The incident may now happen at the drain of a node that this fix added.
    const original = template && nodesByName(cluster.nodes).get(realNameOf(template.original));
    if (!original) return null;
    originals.push(original);
    return addingNodesLike([...originals]);
  });
}

/**
 * Frees resources on the node that comes closest to fitting the pod, until the pod fits. No more is freed than other
 * workloads request on that node.
 */
export function freeResources(incident: Incident, trials: Trials): Fix | null {
  const freed = new Map<string, Amounts>();
  return growUntilCleared(incident, trials, ({ obstacles }) => {
    const shortage = obstacles[0]?.shortage;
    if (!shortage || shortage.node.isNew || shortage.node.isReplaced) return null;
    const { name } = shortage.node;
    const amounts = sumOf([freed.get(name) ?? new Map(), shortage.amounts]);
    const isOthers = (pod: Pod): boolean => isLive(pod) && workloadOf(pod) !== workloadIn(incident);
    const others = podsByNode(trials.input.pods).get(name)?.filter(isOthers) ?? [];
    const used = sumOf(others.map(({ placement }) => requestsOf(placement)));
    if ([...amounts].some(([resource, amount]) => amount > (used.get(resource) ?? 0))) return null;
    return freeing(new Map(freed.set(name, amounts)), workloadIn(incident));
  });
}

function growUntilCleared(incident: Incident, trials: Trials, grow: (left: Incident) => Fix | null): Fix | null {
  let left = incident;
  for (let step = 0; step < MOST_STEPS; step++) {
    const fix = grow(left);
    const result = fix && trials.run(fix, incident);
    if (result === "cleared") return fix;
    if (!result || result === "untried") return null;
    left = result;
  }
  return null;
}

function addingNodesLike(originals: readonly ClusterNode[]): Fix {
  const like = ({ name, pool, zone }: ClusterNode): string => {
    const place = [pool ? `pool ${pool}` : [], zone ? `zone ${zone}` : []].flat().join(", ");
    return `like ${name}${place && ` (${place})`}`;
  };
  const counts = [...countBy(originals, like)];
  const which =
    counts.length === 1
      ? ` ${counts[0]?.[0]}`
      : `: ${listOf(
          counts.map(([words, count]) => `${count} ${words}`),
          MOST_STEPS,
        )}`;
  return {
    advice: `add ${plural(originals.length, "node")}${which}`,
    apply: (input) => withCopiesOf(originals, input),
  };
}

export function withCopiesOf(originals: readonly ClusterNode[], input: RehearsalInput): RehearsalInput[] {
  const perNode = groupBy(input.pods.filter(belongsToNode), ({ nodeName }) => nodeName);
  const copies = originals.map((original, index) => {
    const node = copyOf(original, addedNameOf(original, index + 1));
    return { node, pods: (perNode.get(original.name) ?? []).map((pod) => ({ ...pod, nodeName: node.name })) };
  });
  const added = copies.map(({ node }) => node);
  const pods = [...input.pods, ...copies.flatMap((copy) => copy.pods)];
  const cluster = { ...input.cluster, nodes: [...input.cluster.nodes, ...added] };
  // The added nodes are upgraded too. Their real names will decide whether that is first or last, so both orders are
  // tried.
  return [
    [...input.order, ...added],
    [...added, ...input.order],
  ].map((order) => ({ ...input, cluster, pods, order }));
}

function freeing(freed: ReadonlyMap<string, Amounts>, workload: string): Fix {
  const inWords = (amounts: Amounts): string => listOf([...amounts].map((each) => formatAmount(...each)));
  const parts = [...groupBy(freed, ([, amounts]) => inWords(amounts))].map(([words, nodes]) => {
    const names = nodes.map(([name]) => name).sort();
    return `${words} on ${names.length > 1 ? "each of " : ""}${listOf(names, MOST_STEPS)}`;
  });
  const withMoreRoom = (node: ClusterNode): ClusterNode => {
    const amounts = freed.get(node.name);
    return amounts ? { ...node, allocatable: toQuantities(sumOf([amountsOf(node.allocatable ?? {}), amounts])) } : node;
  };
  return {
    advice: `lower other pods' requests by ${listOf(parts, MOST_STEPS)}`,
    scope: workload,
    apply: (input) => [withNodeChange(input, withMoreRoom)],
  };
}
