import { expect, test } from "vitest";
import { CONVERSIONS } from "@/lib/core/evidence/kinds/conversions";
import { withAddons } from "@/lib/testing/addons";
import { FORBIDDEN, listed, situationOf } from "@/lib/testing/clusters";
import { digest } from "@/lib/testing/outcomes";
import { outcomeOf } from "../outcome-of";
import { crdStoredVersion } from "./crd-stored-version";

function check(image: string, from: number, name: string, storedVersions: string[] | null) {
  const cluster = withAddons(from, image);
  const conversions = storedVersions
    ? listed(CONVERSIONS, [{ metadata: { name }, status: { storedVersions } }])
    : FORBIDDEN;
  const evidence = { ...cluster.evidence, conversions };
  return digest(outcomeOf(crdStoredVersion, situationOf({ ...cluster, evidence, target: from + 1 })));
}

const KARPENTER = "karpenter/controller:1.0.3";
const POOLS = "nodepools.karpenter.sh";

test.each<[string, number, string, string[] | null, string[]]>([
  [KARPENTER, 31, POOLS, ["v1beta1", "v1"], ["warning karpenter at 32"]],
  [KARPENTER, 31, POOLS, ["v1"], []],
  [KARPENTER, 31, "widgets.example.com", ["v1beta1", "v1"], []],
  [KARPENTER, 31, POOLS, null, ["failed"]],
  // The plan stops at 1.0.5, which still has the version.
  [KARPENTER, 30, POOLS, ["v1beta1", "v1"], []],
  [KARPENTER, 30, POOLS, null, []],
  ["longhornio/longhorn-manager:v1.9.2", 33, "volumes.longhorn.io", ["v1beta1", "v1beta2"], ["warning longhorn at 34"]],
  [
    "external-secrets/external-secrets:v0.14.0",
    32,
    "secretstores.external-secrets.io",
    ["v1alpha1"],
    ["warning external-secrets at 33"],
  ],
  ["external-secrets/external-secrets:v0.14.0", 32, "pushsecrets.external-secrets.io", ["v1alpha1"], []],
])("%s on 1.%i, where %s stores %j", (image, from, name, stored, expected) => {
  expect(check(image, from, name, stored)).toEqual(expected);
});
