import { type Destination, formatDestination, type NodeMove } from "@/lib/core/model/move";
import type { PlanContext, Playbook, Script } from "@/lib/core/model/playbook";
import { rollByHand } from "../commands/roll";
import { kubectl, patchOf, setVersion, showKubeProxy, showNodes } from "../commands/script";
import { selectPool } from "../commands/selection";

export const genericPlaybook: Playbook = {
  controlPlane: (destination, context) => ({
    command: null,
    lines: [
      `# Upgrade the control plane alone to ${formatDestination(destination)}, with the provider or the tool that installed it.`,
      "# If that also upgrades the nodes, only check their steps. Continue when the server reports the version.",
      `${kubectl(context)} version`,
    ],
  }),
  nodes: (move, context) => (hasOwnRollout(move, context) ? leaveToManager(move, context) : rollByHand(move, context)),
  kubeProxy: (destination, context) =>
    (context.cluster.platform.hosted ? providersKubeProxy : setKubeProxyImage)(destination, context),
  notes: () => [],
  backup: ({ cluster }) => ({
    text: cluster.platform.hosted
      ? `${cluster.platform.title} gives no access to etcd. Back up the cluster's objects and volumes, with Velero or the provider's own service: the way back is to restore them into a new cluster.`
      : "Take a snapshot of etcd, and back up the control plane's certificates and the volumes. The way back is to restore them.",
    commands: [],
  }),
  placeholders: {},
  kubeProxyFollowsControlPlane: false,
};

/**
 * True if a provider or a tool rolls these nodes. Upgrading them by hand would not last, since it would recreate them
 * at the old version.
 */
function hasOwnRollout({ nodes: [{ manager }] }: NodeMove, { cluster: { platform } }: PlanContext): boolean {
  return manager === null ? platform.hosted : platform.managers.includes(manager);
}

export function leaveToManager(move: NodeMove, context: PlanContext): Script {
  const wanted = move.keepsVersion ? `a new image of ${formatDestination(move)}` : formatDestination(move);
  const comment = `# Set this pool to ${wanted} with the provider or the tool that created it, and let that roll the nodes.`;
  return checkNodes(move, context, comment);
}

/** The script for a step that another tool carries out: `before` says what to do, and the rest checks the nodes. */
export function checkNodes(move: NodeMove, context: PlanContext, ...before: readonly string[]): Script {
  const arrived = move.keepsVersion ? "on their new image" : `at ${formatDestination(move)}`;
  return {
    command: null,
    lines: [
      ...before,
      `# Continue when the nodes of this step are Ready ${arrived}.`,
      showNodes(context, selectPool(move.nodes[0], context.cluster)?.selector ?? null),
    ],
  };
}

/** The script for a kube-proxy that the provider manages, and whose image it would reset after an edit. */
export function providersKubeProxy(destination: Destination, context: PlanContext): Script {
  return {
    command: null,
    lines: [
      `# ${context.cluster.platform.title} manages kube-proxy and undoes edits to it. Find out why it stays below ${formatDestination(destination)}.`,
      showKubeProxy(context),
    ],
  };
}

/**
 * Sets kube-proxy's image. The tag is never left as a bare placeholder, since an image that does not exist would take a
 * node's Services down.
 */
function setKubeProxyImage(destination: Destination, context: PlanContext): Script {
  const run = `${kubectl(context)} --namespace kube-system`;
  // A vendor's suffix, such as +k0s, is not in the image's tag, and a plus is not even legal there.
  const setImage = `${run} set image daemonset/kube-proxy "kube-proxy=\${repository:?}:\${version%%[+-]*}"`;
  return {
    command: `${run} set image daemonset/kube-proxy kube-proxy=REPOSITORY:v${patchOf(destination)}`,
    lines: [
      "# If a tool manages this DaemonSet, change it there instead.",
      ...setVersion(destination, context),
      `image=$(${run} get daemonset/kube-proxy --output 'jsonpath={.spec.template.spec.containers[?(@.name=="kube-proxy")].image}')`,
      `repository=$(echo "$image" | sed -E 's,(:[^:/@]+)?(@.*)?$,,')`,
      setImage,
      awaitKubeProxy(context),
    ],
  };
}

export function awaitKubeProxy(context: PlanContext): string {
  const minutes = 15 + context.cluster.realNodes.length;
  return `${kubectl(context)} --namespace kube-system rollout status daemonset/kube-proxy --timeout ${minutes}m`;
}
