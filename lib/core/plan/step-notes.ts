import type { Cluster } from "@/lib/core/model/cluster";
import type { Move } from "@/lib/core/model/move";
import type { ClusterNode } from "@/lib/core/model/node";
import { isManaged, isServer, upgradeOf } from "@/lib/core/model/node-upgrade";
import { osTitle } from "@/lib/core/reference/calendars";
import type { ReleaseNote } from "@/lib/core/reference/release-notes";
import { RELEASE_NOTES } from "@/lib/core/reference/release-notes";
import type { Minor } from "@/lib/core/versions/kubernetes";

/** What changes for the workloads of these nodes when they leave a retired image. */
export function successorNotes(nodes: readonly ClusterNode[], { platform }: Cluster): string[] {
  const systems = new Set(nodes.map(({ os }) => osTitle(os)));
  return Object.entries(platform.playbook.successorNotes ?? {}).flatMap(([os, notes]) =>
    systems.has(os) ? notes : [],
  );
}

/** Returns a function that gives the notes for a move. Call it for every move, in the plan's order. */
export function stepNoteFinder(cluster: Cluster): (move: Move) => string[] {
  const { platform } = cluster;
  const reached = new Map<ClusterNode, Minor>();
  const told = new Set<ReleaseNote>();

  return (move) => {
    if (move.action === "kube-proxy") return [];
    // A server's kubelet is first restarted by the control-plane step.
    const moving = move.action === "nodes" ? move.nodes : cluster.realNodes.filter((node) => isServer(node, cluster));
    const minorOf = (node: ClusterNode): Minor => reached.get(node) ?? node.kubelet.minor ?? move.to;
    const ownKubelets = moving.filter((node) => !isManaged(node, platform));
    const due = RELEASE_NOTES.filter(
      (note) => !told.has(note) && note.minor <= move.to && ownKubelets.some((node) => minorOf(node) < note.minor),
    );
    const skips = moving.some(
      (node) => move.to - minorOf(node) > 1 && upgradeOf(node, cluster).skipsMinors === "unsettled",
    );

    for (const note of due) told.add(note);
    if (move.action === "nodes") for (const node of moving) reached.set(node, move.to);
    return [
      ...due.map(({ text }) => text),
      ...(skips && move.action === "nodes"
        ? [
            `This step skips a minor, and it is not known whether ${platform.hosted ? platform.title : "the tool that runs these nodes"} allows that. The lockstep strategy skips none.`,
          ]
        : []),
    ];
  };
}
