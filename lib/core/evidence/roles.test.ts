import { dump } from "js-yaml";
import { expect, test } from "vitest";
import { rolesOf, TIERS } from "./roles";

const HEADER = `# The rules of each rbac.tier, generated from the definitions in lib/core/evidence/kinds.
# To update this file: npx vitest run lib/core/evidence/roles.test.ts --update
`;

test("the chart grants what the kinds of evidence need", async () => {
  const tiers = Object.fromEntries(TIERS.map((tier) => [tier, rolesOf(tier)]));
  await expect(HEADER + dump(tiers, { flowLevel: 4 })).toMatchFileSnapshot(
    "../../../deploy/helm/skewboard/files/roles.yaml",
  );
});

test("the inventory takes only nodes, the version and the pods of kube-system", () => {
  expect(rolesOf("inventory")).toEqual({
    ClusterRole: [
      { apiGroups: [""], resources: ["nodes"], verbs: ["list", "watch"] },
      { nonResourceURLs: ["/version"], verbs: ["get"] },
    ],
    Role: [{ apiGroups: [""], resources: ["pods"], verbs: ["list", "watch"] }],
  });
});

test("ConfigMaps can be read only by name", () => {
  const rules = Object.values(rolesOf("readiness")).flat();
  const ofConfigMaps = rules.filter(({ resources }) => resources?.includes("configmaps"));
  expect(ofConfigMaps.map(({ verbs, resourceNames }) => `${verbs} ${resourceNames}`)).toEqual([
    "list cilium-config",
    "list kyverno",
    "list postgres-operator",
    "get kubeadm-config,kubelet-config",
    "get kube-proxy,kube-proxy-config",
    "get cluster-autoscaler-status",
  ]);
});

test("no tier can write, or read Secrets or a kubelet", () => {
  const rules = TIERS.flatMap((tier) => Object.values(rolesOf(tier)).flat());
  expect(new Set(rules.flatMap(({ verbs }) => verbs))).toEqual(new Set(["get", "list", "watch"]));
  // Each of Gatekeeper's templates defines a resource in this group, so their names cannot be listed.
  const named = rules.filter(({ apiGroups }) => String(apiGroups) !== "constraints.gatekeeper.sh");
  expect(JSON.stringify(named.map(({ resourceNames, ...rest }) => rest))).not.toMatch(/secrets|proxy|\*/);
});
