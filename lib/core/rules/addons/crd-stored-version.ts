import { installedAddons } from "@/lib/core/addons/installed";
import { shellQuote } from "@/lib/core/common/shell";
import { listOf } from "@/lib/core/common/text";
import type { NewFinding } from "@/lib/core/model/finding";
import { referenceTo } from "@/lib/core/model/finding";
import { tripleOf } from "@/lib/core/reference/triple";
import { compareTriples } from "@/lib/core/versions/version";
import type { Rule, RuleContext } from "../rule";
import { type AddonPath, addonPathOf } from "./path";

export const crdStoredVersion: Rule<"pods" | "conversions"> = {
  id: "crd-stored-version",
  title: "Stored version blocks an add-on upgrade",
  summary: "A CustomResourceDefinition's stored version that stands in the way of an add-on upgrade in the plan.",
  source: "https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definition-versioning/",
  needs: ["pods", "conversions"],
  severities: ["warning"],
  flagsNodes: false,
  check(context) {
    const { cluster, target, addons, today, read } = context;
    const from = cluster.controlPlane?.oldest ?? null;
    if (from === null || target === null || target <= from) return { findings: [] };
    const findings = installedAddons(read("pods").items, cluster.platform, addons).flatMap(
      (addon) => storedInTheWay(addonPathOf(addon, from, target, today), context) ?? [],
    );
    // Keep one finding for each add-on, since all its versions and namespaces share the same CRDs.
    return { findings: [...new Map(findings.map((finding) => [finding.subject, finding])).values()] };
  },
};

function storedInTheWay({ addon, upgrades }: AddonPath, { read }: RuleContext<"conversions">): NewFinding | null {
  const { name, title, dropsVersion } = addon.definition;
  if (!dropsVersion || !addon.parts) return null;
  const { release, version, crds, source } = dropsVersion;
  if (compareTriples(addon.parts, tripleOf(release)) >= 0) return null;
  const upgrade = upgrades.find((each) => each.release && compareTriples(each.release.parts, tripleOf(release)) >= 0);
  if (!upgrade) return null;
  const storing = read("conversions").items.filter((crd) => crds.test(crd.name) && crd.stored.includes(version));
  if (storing.length === 0) return null;
  const names = storing.map((crd) => crd.name);
  return {
    severity: "warning",
    subject: name,
    objects: [...storing.map((crd) => referenceTo("CustomResourceDefinition", crd)), ...addon.objects],
    nodes: [],
    at: upgrade.hop,
    message: `The plan upgrades ${title} to ${upgrade.release?.since}, and ${release} drops the version ${version}. The API server refuses that upgrade while ${version} is in status.storedVersions of ${listOf(names)}.`,
    fix: `First run the last release before ${release}, and follow its migration guide to rewrite every object in the newer version. Only then take ${version} out of status.storedVersions.`,
    commands: [
      `kubectl get customresourcedefinitions ${names.map(shellQuote).join(" ")} --output custom-columns=NAME:.metadata.name,STORED:.status.storedVersions`,
    ],
    source,
  };
}
