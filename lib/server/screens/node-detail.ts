import { ADVISORY_CAVEAT } from "@/lib/core/addons/exposure";
import { type AdvisoryDetail, advisoryDetailsOf } from "@/lib/core/addons/node-advisories";
import type { Assessment } from "@/lib/core/assess/assessment";
import type { Row } from "@/lib/core/assess/rows";
import { Problem } from "@/lib/core/common/problem";
import { plural } from "@/lib/core/common/text";
import { toNodeRecord } from "@/lib/core/inventory/inventory";
import type { NodeRecord } from "@/lib/core/inventory/schema";
import type { Finding } from "@/lib/core/model/finding";
import {
  type Block,
  badge,
  link,
  list,
  muted,
  paragraph,
  section,
  strong,
  type Text,
  table,
} from "@/lib/core/report/document/model";
import { SEVERITY_TONES } from "@/lib/core/report/tones";

export interface NodeDetail {
  /** What Skewboard makes of the node. */
  judged: Block[];
  /** What the node itself reports. */
  reported: Block[];
}

const KUBE_PROXY_ORIGINS: Record<NodeRecord["kubeProxy"]["source"], string> = {
  pod: "from the image of its pod",
  embedded: "built into k3s",
  "node-info": "unverified: the node only repeats its kubelet's version, so this is not judged",
  none: "none runs on this node",
  unknown: "unknown: the pods of kube-system were not read",
};

export function nodeDetail({ rows }: Assessment, name: string): NodeDetail {
  const row = rows.find(({ node }) => node.name === name);
  if (!row)
    throw new Problem("unknown-node", `${name} is not in the cluster.`, "It may have been replaced or deleted.", 404);
  const node = toNodeRecord(row);
  const advisories = advisoryDetailsOf({ ...row, today: row.criteria.today }, row.criteria.advisories);
  const noFindings = node.virtual ? "A virtual node's versions are synthetic, and are not judged." : "None.";
  const advisoryBlocks = [
    ...listOr(advisories.map(advisoryText), "No advisory that Skewboard knows affects it."),
    ...paragraph(muted(ADVISORY_CAVEAT)),
  ];
  const taints = node.taints.map(({ key, value, effect }) => `${key}${value ? `=${value}` : ""}:${effect}`);
  const labels = Object.entries(node.labels).map(([key, value]) => `${key}=${value}`);
  return {
    judged: [
      ...section("Findings", listOr(row.findings.map(findingText), noFindings)),
      ...section("Node", fieldsTable(mainFields(node, row))),
      ...section("Advisories", node.virtual ? [] : advisoryBlocks),
    ],
    reported: [
      ...section("NodeSystemInfo", fieldsTable(node.nodeInfo)),
      ...section("Taints", listOr(taints, "None.")),
      ...section("Labels", listOr(labels.sort(), "None.")),
    ],
  };
}

function listOr(items: readonly Text[], none: string): Block[] {
  return items.length > 0 ? list(items) : paragraph(muted(none));
}

function findingText({ rule, title, severity, message, fix, source, waiver }: Finding): Text {
  const standing = waiver ? badge("waived", "neutral") : badge(severity, SEVERITY_TONES[severity]);
  return [standing, strong(`${title}.`), message, muted(waiver?.reason ?? fix), link(rule, source)];
}

function advisoryText({ id, url, rating, verified, summary, fixedIn }: AdvisoryDetail): Text {
  const isUrgent = verified && (rating === "critical" || rating === "high");
  const standing = badge(verified ? rating : `${rating}, unverified`, isUrgent ? "warning" : "info");
  return [standing, link(id, url ?? ""), `${summary}.`, fixedIn ? muted(`It is fixed in ${fixedIn}.`) : ""];
}

function mainFields(node: NodeRecord, { patchLag: lag }: Row): Record<string, unknown> {
  const { kubelet, kubeProxy } = node;
  const origin = KUBE_PROXY_ORIGINS[kubeProxy.source];
  const behind = lag?.behind
    ? ` (${plural(lag.behind, "patch", "patches")} behind ${lag.newest}, as of ${lag.asOf})`
    : "";
  return {
    Skew: node.virtual ? "virtual" : node.skew.replace("-", " "),
    Status: node.status,
    Kubelet: kubelet.raw + behind,
    "kube-proxy": kubeProxy.raw ? `${kubeProxy.raw} (${origin})` : origin,
    Pool: node.pool,
    Roles: node.roles.join(", "),
    Zone: node.zone,
    "Instance type": node.instanceType,
    "Node image": node.nodeImage,
    Created: node.createdAt,
  };
}

/** Fields without a value are left out. */
function fieldsTable(fields: Record<string, unknown>): Block[] {
  const rows = Object.entries(fields).filter(([, value]) => value !== null && value !== "");
  return table(
    ["Field", "Value"],
    rows.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]),
  );
}
