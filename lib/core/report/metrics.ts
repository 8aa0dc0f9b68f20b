import { Gauge, Registry } from "prom-client";
import type { FoundAddons } from "@/lib/core/addons/found";
import { addonRecordsOf } from "@/lib/core/assess/addons";
import type { Assessment } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import type { BriefVerdict } from "@/lib/core/assess/next-verdict";
import type { Row } from "@/lib/core/assess/rows";
import { readinessSchema } from "@/lib/core/assess/schema";
import { supportOf } from "@/lib/core/assess/support";
import { countBy, groupBy } from "@/lib/core/common/collections";
import { CLUSTER_STATES } from "@/lib/core/evidence/reading";
import { allTerms } from "@/lib/core/history/exposure/terms";
import { VERSION_READERS } from "@/lib/core/inventory/columns";
import type { Cluster } from "@/lib/core/model/cluster";
import { VERSION_KEYS } from "@/lib/core/model/components";
import { ADDONS_AS_OF } from "@/lib/core/reference/addons/catalogue";
import { ADVISORIES_AS_OF } from "@/lib/core/reference/advisories/table";
import { advisorySamples } from "./advisory-metrics";

/** Dashboards and alerts depend on these names and labels. None has a series per node. */
const GAUGES = {
  nodes: ["Nodes by pool, kubelet version and skew state.", ["pool", "kubelet_version", "skew"]],
  node_components: ["Nodes by pool and the version of each component.", ["pool", "component", "version"]],
  findings: ["Unwaived findings of the inventory's rules.", ["rule", "severity"]],
  flagged_nodes: ["Nodes with an unwaived finding.", ["rule", "severity"]],
  vulnerable_nodes: ["Nodes that an advisory affects, by the rating of their worst advisory.", ["severity"]],
  advisory_nodes: ["Nodes by how they stand against an advisory and its deadline.", ["advisory", "severity", "state"]],
  addon_info: ["An add-on that was found when the pods were last read.", ["name", "version", "status"]],
  upgrade_verdict: ["1 for the latest verdict on the next minor, 0 for the others.", ["target", "verdict"]],
  upgrade_findings: ["Unwaived findings on the way to the next minor.", ["rule", "severity"]],
  upgrade_blocker_info: ["An unwaived blocker on the way to the next minor.", ["target", "rule", "finding"]],
  upgrade_verdict_age_seconds: ["Time since the pods and budgets behind that verdict were read.", []],
  control_plane_info: ["The oldest API server's version.", ["version", "platform"]],
  support_end_timestamp_seconds: ["When support ends for a release in use.", ["component", "release", "tier"]],
  cluster_state: ["1 for the cluster's present state, 0 for the others.", ["state"]],
  cluster_data_age_seconds: ["Time since the cluster's data was last known to be current.", []],
} as const;

type Add = (gauge: keyof typeof GAUGES, labels: Record<string, string>, value: number) => void;

const DAY_SECONDS = 86_400;

/** A cluster, with what the last read of its pods found, if there was one. */
export interface Monitored {
  readonly assessment: Assessment;
  readonly found?: FoundAddons | null;
  readonly verdict?: BriefVerdict | null;
}

export function toMetrics(clusters: readonly Monitored[], criteria: Criteria, now: Date): Promise<string> {
  const registry = new Registry();
  const registers = [registry];
  const gauges = new Map(
    Object.entries(GAUGES).map(([name, [help, labels]]) => [
      name,
      new Gauge<string>({ name: `skewboard_${name}`, help, labelNames: ["cluster", ...labels], registers }),
    ]),
  );
  const advisories = allTerms(criteria);
  const secondsSince = (time: string): number => Math.max(0, (now.getTime() - Date.parse(time)) / 1000);

  for (const { assessment, found = null, verdict } of clusters) {
    const { name: cluster, observedAt } = assessment;
    const add: Add = (gauge, labels, value) => gauges.get(gauge)?.inc({ cluster, ...labels }, value);
    for (const state of CLUSTER_STATES) add("cluster_state", { state }, Number(state === assessment.state));
    if (observedAt) add("cluster_data_age_seconds", {}, secondsSince(observedAt));
    if (assessment.cluster) addAssessment(assessment.cluster, assessment, criteria, add);
    for (const { labels, nodes } of advisorySamples(assessment, advisories)) add("advisory_nodes", labels, nodes);
    if (verdict) addVerdict(verdict, add);
    if (verdict?.judgedAt) add("upgrade_verdict_age_seconds", {}, secondsSince(verdict.judgedAt));
    for (const { name, version, status } of addonRecordsOf({ assessment, found }, "current", criteria.today)) {
      gauges.get("addon_info")?.set({ cluster, name, version: version ?? "", status }, 1);
    }
  }
  new Gauge({ name: "skewboard_lifecycle_data_age_seconds", help: "Age of the support dates.", registers }).set(
    secondsSince(criteria.lifecycle.asOf),
  );
  const help = "Age of the bundled add-on ranges and advisories.";
  const ages = new Gauge({ name: "skewboard_reference_data_age_seconds", help, labelNames: ["data"], registers });
  ages.set({ data: "addons" }, secondsSince(ADDONS_AS_OF));
  ages.set({ data: "advisories" }, secondsSince(ADVISORIES_AS_OF));
  return registry.metrics();
}

function addVerdict({ target, verdict: given, findings }: BriefVerdict, add: Add): void {
  for (const verdict of readinessSchema.shape.verdict.options) {
    add("upgrade_verdict", { target: target ?? "", verdict }, Number(verdict === given));
  }
  for (const { rule, severity } of findings) add("upgrade_findings", { rule, severity }, 1);
  const blockers = new Map(findings.filter(({ severity }) => severity === "blocker").map(({ id, rule }) => [id, rule]));
  for (const [finding, rule] of blockers) add("upgrade_blocker_info", { target: target ?? "", rule, finding }, 1);
}

function addAssessment(cluster: Cluster, { rows, findings }: Assessment, criteria: Criteria, add: Add): void {
  for (const [pool, members] of groupBy(rows, ({ node }) => node.pool ?? "")) {
    for (const [kubelet, alike] of groupBy(members, VERSION_READERS.kubelet)) {
      for (const [skew, { length }] of groupBy(alike, (row) => row.skew)) {
        add("nodes", { pool, kubelet_version: kubelet, skew }, length);
      }
    }
    for (const key of VERSION_KEYS) {
      const component = key === "kubeProxy" ? "kube-proxy" : key;
      // An unverified kube-proxy version is left out: it only repeats the kubelet's, and the metric has no label to say
      // so.
      const verified =
        key === "kubeProxy" ? members.filter(({ kubeProxy }) => kubeProxy.source !== "node-info") : members;
      for (const [version, { length }] of groupBy(verified, VERSION_READERS[key])) {
        if (version !== "") add("node_components", { pool, component, version }, length);
      }
    }
  }

  for (const [rule, ofRule] of groupBy(
    findings.filter(({ waiver }) => !waiver),
    (finding) => finding.rule,
  )) {
    for (const [severity, alike] of groupBy(ofRule, (finding) => finding.severity)) {
      add("findings", { rule, severity }, alike.length);
      add("flagged_nodes", { rule, severity }, new Set(alike.flatMap(({ nodes }) => nodes)).size);
    }
  }

  const exposed = findings.filter(({ rule, waiver }) => rule === "known-vulnerability" && !waiver);
  const exposedNodes = new Set(exposed.flatMap(({ nodes }) => nodes));
  for (const [severity, count] of countBy(
    rows.filter(({ node }) => exposedNodes.has(node)),
    worstRatingOf,
  )) {
    add("vulnerable_nodes", { severity }, count);
  }

  const version = cluster.controlPlane?.apiServers[0].version.raw;
  if (version) add("control_plane_info", { version, platform: cluster.platform.id }, 1);
  for (const { component, title: release, end, extendedEnd } of supportOf(cluster, criteria)) {
    for (const [tier, lastDay] of Object.entries({ standard: end, extended: extendedEnd })) {
      if (lastDay)
        add("support_end_timestamp_seconds", { component, release, tier }, Date.parse(lastDay) / 1000 + DAY_SECONDS);
    }
  }
}

function worstRatingOf({ advisories: [worst] }: Row): string {
  return worst?.verified ? worst.rating : "unverified";
}
