// The wrapper of every script in a plan. It checks that kubectl points to the right cluster, and stops at the first
// failure. The context's name is not enough for that check: kubeadm and k3s give every cluster the same one, and a
// kubeconfig can be overwritten.

import { groupBy, oncePer } from "@/lib/core/common/collections";
import { shellQuote } from "@/lib/core/common/shell";
import { compareText } from "@/lib/core/common/text";
import type { Cluster } from "@/lib/core/model/cluster";
import { type ClusterNode, poolOrRole } from "@/lib/core/model/node";
import type { PlanContext, PlanNote } from "@/lib/core/model/playbook";
import { indent, kubectl } from "./script";

// The trap is on EXIT, because a trap on ERR would miss a failure inside a function.
const STOP_ON_FAILURE = [
  "set -eo pipefail",
  `trap '[[ $? == 0 ]] || echo "Step stopped, because this failed: $BASH_COMMAND" >&2' EXIT`,
  'stop() { trap - EXIT; echo "Step stopped: $1" >&2; exit 1; }',
];

const WRONG_CLUSTER = "This is not the cluster that the plan was made for, so nothing was changed.";
const MOST_IDENTIFYING_NODES = 6;

/**
 * Wraps the lines in a subshell, so that a failure ends the step and not the terminal into which it was pasted.
 * Comments go before the subshell and hold no shell syntax, because zsh runs a pasted comment as a command.
 */
export function guarded(lines: readonly string[], context: PlanContext): string[] {
  const comments = lines.filter(isComment);
  const commands = lines.filter((line) => !isComment(line));
  if (commands.length === 0) return comments;
  const { tool } = context.cluster.platform.playbook;
  const usesTool = tool && commands.some((line) => new RegExp(`(^|[ (])${tool.program} `).test(line));
  const proofs = [...proveCluster(context), ...(usesTool ? tool.prove(context) : [])];
  return [...comments, "(", ...indent([...STOP_ON_FAILURE, ...proofs, ...commands]), ")"];
}

export function isComment(line: string): boolean {
  return line.trimStart().startsWith("#");
}

/**
 * Lines that stop the script unless the provider's tool and kubectl see the same certificate authority. `readAuthority`
 * is a command that prints the provider's copy in base64.
 */
export function proveSameAuthority(readAuthority: string, advice: string, context: PlanContext): string[] {
  return [
    `authority=$(${readAuthority} | base64 --decode)`,
    `trusted=$(${kubectl(context)} --namespace kube-system get configmap kube-root-ca.crt --output 'jsonpath={.data.ca\\.crt}')`,
    // During a rotation of the certificate authority, either side may hold both the old and the new certificate.
    `[[ -n $authority && -n $trusted && ($trusted == *"$authority"* || $authority == *"$trusted"*) ]] || ${stopAtOtherCluster(advice)}`,
  ];
}

export function stopAtOtherCluster(advice: string): string {
  return `stop ${shellQuote(`${WRONG_CLUSTER} ${advice}`)}`;
}

/**
 * Without its UID, a cluster is recognised by its nodes, which the plan may later replace. So this step checks the
 * nodes once, and saves the UID in a shell variable for the later steps.
 */
export function rememberCluster(context: PlanContext): PlanNote[] {
  if (context.cluster.uid !== null) return [];
  const { columns, rows } = identifyingNodesOf(context.cluster);
  const limit =
    columns === NAME ? " The input has only their names, so a cluster with the same node names would pass too." : "";
  const remember = [...proveByNodes(context), `uid=$(${readUid(context)})`, `echo ${shellQuote(rows[0] ?? "")} "$uid"`];
  return [
    {
      text: `The input lacks the UID of the kube-system Namespace, so the scripts recognise the cluster by some of its nodes.${limit} Run the commands below first, in the shell that will run the steps. They record the UID, so that the steps still work once those nodes are replaced.`,
      commands: ["proved_cluster=$(", ...indent([...STOP_ON_FAILURE, ...remember]), ")"],
    },
  ];
}

function proveCluster(context: PlanContext): string[] {
  const { uid } = context.cluster;
  const read = `uid=$(${readUid(context)})`;
  if (uid !== null) {
    return [read, `[[ $uid == ${shellQuote(uid)} ]] || ${stopAtOtherCluster("Check the kubeconfig and the context.")}`];
  }
  // `$proved_cluster` starts with the first identifying node, so that a value saved for another cluster's plan does not
  // match.
  const [first = ""] = identifyingNodesOf(context.cluster).rows;
  return [
    read,
    `if [[ \${proved_cluster-} != ${shellQuote(`${first} `)}"$uid" ]]; then`,
    ...indent(proveByNodes(context)),
    "fi",
  ];
}

function readUid(context: PlanContext): string {
  return `${kubectl(context)} get namespace kube-system --output 'jsonpath={.metadata.uid}'`;
}

function proveByNodes(context: PlanContext): string[] {
  const { nodes, columns, rows } = identifyingNodesOf(context.cluster);
  const names = nodes.map(({ name }) => shellQuote(`node/${name}`)).join(" ");
  const advice = "Check the kubeconfig and the context. If its nodes have been replaced, make the plan again.";
  return [
    `found=$(${kubectl(context)} get ${names} --ignore-not-found --no-headers --output custom-columns=${columns} | tr -s ' ')`,
    `grep -qFx ${rows.map((row) => `-e ${shellQuote(row)}`).join(" ")} <<<"$found" || ${stopAtOtherCluster(advice)}`,
  ];
}

/** Nodes by which a script recognises the cluster. At least one of them must still be there. */
interface IdentifyingNodes {
  readonly nodes: readonly ClusterNode[];
  /** The most distinctive fields that all of the nodes have, as kubectl's custom columns. */
  readonly columns: string;
  /** What kubectl prints for each. */
  readonly rows: readonly string[];
}

const NAME = ":.metadata.name";

/** Picks the nodes that are likeliest to last: the oldest node of each pool, then the second oldest, and so on. */
const identifyingNodesOf = oncePer(({ nodes: all }: Cluster): IdentifyingNodes => {
  const byAge = all.toSorted(
    (a, b) => Number(b.isControlPlane) - Number(a.isControlPlane) || compareText(a.createdAt ?? "", b.createdAt ?? ""),
  );
  const nodes = [...groupBy(byAge, poolOrRole).values()]
    .flatMap((pool) => pool.slice(0, MOST_IDENTIFYING_NODES).map((node, place) => ({ node, place })))
    .sort((a, b) => a.place - b.place)
    .slice(0, MOST_IDENTIFYING_NODES)
    .map(({ node }) => node);
  if (nodes.every(({ uid }) => uid))
    return { nodes, columns: ":.metadata.uid", rows: nodes.map(({ uid }) => uid ?? "") };
  // Creation times from a table are not exact, since they are worked out from rounded ages.
  if (nodes.every(({ createdAt, row }) => createdAt && !row)) {
    const rows = nodes.map(({ name, createdAt }) => `${name} ${createdAt?.replace(/\.\d+Z$/, "Z")}`);
    return { nodes, columns: `${NAME},:.metadata.creationTimestamp`, rows };
  }
  return { nodes, columns: NAME, rows: nodes.map(({ name }) => name) };
});
