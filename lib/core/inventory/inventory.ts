import type { Assessment } from "@/lib/core/assess/assessment";
import type { Profile, Row } from "@/lib/core/assess/rows";
import { unique } from "@/lib/core/common/collections";
import { compareText } from "@/lib/core/common/text";
import { isUnjudged } from "@/lib/core/model/kube-proxy";
import { formatMinor, parseKubernetesVersion } from "@/lib/core/versions/kubernetes";
import { groupRows, type Query, select, sortRows } from "./query";
import type { ClusterRecord, Inventory, NodeRecord, Parsed } from "./schema";
import { SKEW_UNKNOWN } from "./skew-unknown";
import { tallyOf } from "./tally";

export interface Page {
  readonly offset: number;
  readonly limit: number;
}

/** The rows of all the clusters, sorted by cluster and then by name. */
export function rowsOf(assessments: readonly Assessment[]): readonly Row[] {
  const lists = assessments
    .toSorted((a, b) => compareText(a.name, b.name))
    .flatMap(({ cluster, rows }) => (cluster ? [rows] : []));
  // Caches are keyed by the array of rows, so a single cluster's array is returned without copying it.
  return lists.length === 1 ? (lists[0] ?? []) : ([] as Row[]).concat(...lists);
}

export function inventoryOf(assessments: readonly Assessment[], query: Query, { offset, limit }: Page): Inventory {
  const rows = rowsOf(assessments);
  const { matching, uncompared, caveats } = select(rows, query);
  const groups = query.groupBy ? groupRows(matching, query.groupBy) : [];
  return {
    clusters: assessments.map(toClusterRecord),
    total: rows.length,
    matched: matching.length,
    uncompared,
    caveats,
    nodes: sortRows(matching, query.sort)
      .slice(offset, offset + limit)
      .map(toNodeRecord),
    groups: groups.map(([value, members]) => ({ key: value || null, count: members.length })),
  };
}

function parsed({ raw, version }: Parsed): Parsed {
  return { raw, version };
}

export function toClusterRecord(assessment: Assessment): ClusterRecord {
  const { name, kind, state, observedAt, error, cluster } = assessment;
  const apiServers =
    cluster?.controlPlane?.apiServers.map(({ version }) => parsed(version)) ??
    cluster?.server.items.map(({ gitVersion }) => parsed(parseKubernetesVersion(gitVersion))) ??
    [];
  return {
    name,
    source: kind,
    state,
    controlPlane: apiServers[0] ?? null,
    apiServers,
    observedAt,
    error,
    platform: cluster?.platform.id ?? null,
    notices: noticesOf(assessment),
  };
}

function noticesOf({ capture, cluster, rows, uncompared }: Assessment): string[] {
  if (!capture || !cluster) return [];
  const notices = [...capture.notices, ...(uncompared ? [uncompared] : [])];
  const { server, componentPods, controlPlane } = cluster;
  if (server.state !== "complete" && !controlPlane) notices.push(`${SKEW_UNKNOWN} ${server.reason}`);
  const lacksProxy = ({ traits, kubeProxy }: Profile): boolean => !traits.virtual && isUnjudged(kubeProxy);
  if (componentPods.state !== "complete" && tallyOf(rows).profiles.some(lacksProxy)) {
    notices.push(`kube-proxy is not judged. ${componentPods.reason}`);
  }
  for (const { version, minor } of controlPlane?.apiServers ?? []) {
    if (version.minor !== minor)
      notices.push(`API server ${version.raw} emulates ${formatMinor(minor)}, and is judged as that.`);
  }
  return unique(notices);
}

export function toNodeRecord({
  cluster,
  node,
  traits,
  kubeProxy,
  skew,
  minorsBehind,
  findings,
  patchLag,
  advisories,
}: Row): NodeRecord {
  return {
    cluster,
    name: node.name,
    pool: node.pool,
    roles: node.roles,
    zone: node.zone,
    instanceType: node.instanceType,
    status: node.status,
    virtual: node.virtual,
    createdAt: node.createdAt,
    labels: node.labels,
    taints: node.taints,
    nodeInfo: node.nodeInfo,
    kubelet: parsed(node.kubelet),
    kubeProxy: { ...parsed(kubeProxy.version), source: kubeProxy.source },
    kernel: parsed(node.kernel),
    os: node.os,
    runtime: { ...parsed(node.runtime), name: node.runtime.name },
    skew,
    minorsBehind,
    findings: findings.map(({ rule, severity, waiver }) => ({ rule, severity, waived: waiver !== null })),
    nodeImage: node.nodeImage,
    patchesBehind: patchLag?.behind ?? null,
    advisories: advisories.map(({ id }) => id),
    imageDate: traits.imageDate || null,
  };
}
