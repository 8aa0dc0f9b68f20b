import { isPresent, least } from "@/lib/core/common/collections";
import { Problem, type ProblemDetail } from "@/lib/core/common/problem";
import { compareText, listOf, plural, printable } from "@/lib/core/common/text";
import type { Capture } from "@/lib/core/evidence/capture";
import { captureOf, evidenceOf, withManifests } from "@/lib/core/evidence/capture";
import type { Reading } from "@/lib/core/evidence/reading";
import { complete } from "@/lib/core/model/evidence";
import type { ReportedVersion } from "@/lib/core/model/server-version";
import { type ClusterContents, Contents } from "./contents";
import { absentNodes, doubtsOf } from "./doubts";
import { evidenceInFiles } from "./evidence";
import { listNotices } from "./notices";
import { USE_MANIFESTS, WHAT_TO_BRING } from "./refusals";
import { chooseServer } from "./server";

/** Plain data, so that it can leave the process that read it. */
export interface ImportedCluster extends Reading {
  /** Only from a snapshot, or the CSV's cluster column. */
  readonly name: string | null;
  readonly capture: Capture;
  /** The control-plane versions that the files state, and the capture's notices about which of them was chosen. */
  readonly servers: { readonly stated: readonly ReportedVersion[]; readonly notices: readonly string[] };
}

interface Import {
  readonly files: readonly string[];
  readonly now: Date;
}

const STALE: ProblemDetail = {
  code: "stale",
  message: "The data was already stale when this CSV was exported.",
  hint: "Export it again once the cluster can be reached.",
};

export function assemble(contents: Contents, given: Import): ImportedCluster[] {
  if (contents.snapshots.size > 0) return snapshotsIn(contents);
  const clusters = [...contents.clusters].filter(([, { nodes }]) => nodes.size > 0);
  if (clusters.length === 0) throw noNodes(contents, given.files);

  // Versions, pods and budgets name no cluster. They belong to the nodes that name none, or else to the only cluster.
  const unnamed = contents.cluster(null);
  const owner = unnamed.nodes.size > 0 ? unnamed : clusters.length === 1 ? clusters[0]?.[1] : undefined;
  if (!owner && (unnamed.servers.size > 0 || contents.holdsWorkloads())) throw whichCluster(clusters.length);
  for (const [version, server] of unnamed.servers) owner?.servers.set(version, server);

  return clusters.map(([name, cluster]) => {
    // A version that the user gave is not applied to several clusters that state their own.
    const controlPlane = clusters.length > 1 && cluster.servers.size > 0 ? null : contents.givenServer;
    return {
      name,
      ...describe(cluster, cluster === owner ? contents : new Contents(), contents, {
        now: given.now,
        controlPlane,
      }),
    };
  });
}

/** A snapshot's verdict rests on what it says was complete, which would no longer hold with other files mixed in. */
function snapshotsIn({ snapshots, used, givenServer }: Contents): ImportedCluster[] {
  if (used > snapshots.size) {
    throw new Problem(
      "ambiguous-cluster",
      "A snapshot holds a whole cluster, and cannot be mixed with other files.",
      "Bring it alone.",
    );
  }
  return [...snapshots.values()].map((cluster) => {
    const stated = evidenceOf(cluster.capture, "server").items;
    const imported = { ...cluster, servers: { stated, notices: [] } };
    return givenServer && (snapshots.size === 1 || stated.length === 0) ? withServer(imported, givenServer) : imported;
  });
}

/** The cluster with the control plane that a person gave. */
export function withServer(cluster: ImportedCluster, given: ReportedVersion): ImportedCluster {
  const { capture, servers } = cluster;
  const { server, notices } = chooseServer(servers.stated, given, evidenceOf(capture, "componentPods").items);
  const others = capture.notices.filter((notice) => !servers.notices.includes(notice));
  return {
    ...cluster,
    capture: { ...capture, evidence: { ...capture.evidence, server }, notices: [...others, ...notices] },
    servers: { ...servers, notices },
  };
}

function describe(
  cluster: ClusterContents,
  objects: Contents,
  files: Contents,
  { controlPlane, now }: { controlPlane: ReportedVersion | null; now: Date },
): Omit<ImportedCluster, "name"> {
  const sightings = [...cluster.nodes.values()];
  const componentPods = [...objects.itemsOf("componentPods").values()];
  const stated = [...cluster.servers.values()];
  const { server, notices } = chooseServer(stated, controlPlane, componentPods);
  const observedAt = observedAtOf(cluster, now);
  const readAt = new Date(Math.min(objects.newestTimestamp ?? Number.POSITIVE_INFINITY, now.getTime()));
  // If the files hold all the pods of kube-system, those are trusted over a CSV's kube-proxy column.
  const nodes = sightings.map(({ node }) =>
    node.row && objects.marked.has("componentPods") ? { ...node, row: { ...node.row, kubeProxy: null } } : node,
  );
  return {
    state: cluster.stale ? "stale" : "ready",
    capture: withManifests(
      objects.manifests,
      captureOf(
        readAt.toISOString(),
        {
          server,
          nodes: complete(nodes, doubtsOf(cluster, objects, files.signs)),
          ...evidenceInFiles(sightings, objects),
        },
        [
          ...files.folderNotices,
          ...listNotices(files.notices),
          ...listNotices(cluster.notices),
          ...notices,
          absentNodes(cluster, objects),
        ].filter(isPresent),
      ),
    ),
    servers: { stated, notices },
    observedAt,
    ...(objects.newestTimestamp === null && cluster.observedAt.size === 0 && { undated: true }),
    error: cluster.stale ? STALE : null,
  };
}

/** The oldest time that a CSV's rows give. */
function observedAtOf({ observedAt }: ClusterContents, now: Date): string | null {
  if (observedAt.size === 0) return now.toISOString();
  return least(observedAt, (a, b) => compareText(a ?? "", b ?? "")) ?? null;
}

function noNodes({ notices, folderNotices, manifestCount }: Contents, files: readonly string[]): Problem {
  const message = `There are no nodes in ${listOf(files.map(printable)) || "the input"}.`;
  return new Problem(
    "no-nodes",
    [message, ...[...listNotices(notices), ...folderNotices].slice(0, 1)].join(" "),
    manifestCount > 0 ? `${USE_MANIFESTS} ${WHAT_TO_BRING}` : WHAT_TO_BRING,
  );
}

function whichCluster(count: number): Problem {
  return new Problem(
    "ambiguous-cluster",
    `The CSV holds ${plural(count, "cluster")}, and nothing says which of them the other input is about.`,
    "Bring the CSV alone, or export one cluster.",
  );
}
