import type { NewFinding } from "@/lib/core/model/finding";
import { formatMinor, parseKubernetesVersion } from "@/lib/core/versions/kubernetes";
import { NO_TARGET } from "../nodes/node-limits";
import { notApplicable, type Rule, unchecked } from "../rule";

export const removedApi: Rule<"deprecatedApis"> = {
  id: "removed-api",
  title: "Removed API in use",
  summary: "An API that is gone by the target, and was requested from the answering API server since it started.",
  source: "https://kubernetes.io/docs/reference/using-api/deprecation-guide/",
  needs: ["deprecatedApis"],
  severities: ["confirm"],
  flagsNodes: false,
  check({ cluster, target, read }) {
    if (target === null) return unchecked(NO_TARGET);
    const next = (cluster.controlPlane?.oldest ?? 0) + 1;
    if (target < next) return notApplicable("The control plane stays at its minor, so no API goes away.");

    // The metric has a series for each subresource.
    const findings = new Map<string, NewFinding>();
    for (const { group, version, resource, removedRelease } of read("deprecatedApis").items) {
      const removed = parseKubernetesVersion(removedRelease ?? "").minor;
      if (removed === null || removed > target) continue;
      const api = [group, version, resource].filter(Boolean).join("/");
      findings.set(api, {
        severity: "confirm",
        subject: api,
        action: `move the callers of ${api} to a current version`,
        nodes: [],
        blocks: "control-plane",
        at: Math.max(removed, next),
        message: `${api} is removed in ${formatMinor(removed)}, and was requested since the API server started. This mark outlives a fix, until the server restarts, and the absence of one proves little: other API servers and unapplied manifests leave none.`,
        fix: "Find the callers in the audit log, by the annotation k8s.io/deprecated, and move them to the current version. Then waive this.",
        commands: ["kubectl get --raw /metrics | grep apiserver_requested_deprecated_apis"],
      });
    }
    return { findings: [...findings.values()] };
  },
};
