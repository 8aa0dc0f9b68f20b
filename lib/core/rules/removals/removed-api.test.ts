import { expect, test } from "vitest";
import { API_WRITERS, LAST_APPLIED } from "@/lib/core/evidence/kinds/api-writers";
import { API_REQUEST_COUNTS } from "@/lib/core/evidence/kinds/openshift";
import { manifestOf } from "@/lib/core/evidence/manifest";
import { complete } from "@/lib/core/model/evidence";
import { FORBIDDEN, listed, situationOf } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { digest } from "@/lib/testing/outcomes";
import { outcomeOf } from "../outcome-of";
import { removedApi } from "./removed-api";

const GROUP = "flowcontrol.apiserver.k8s.io";
const [OLD, NEW] = [`${GROUP}/v1beta3`, `${GROUP}/v1`];
const FOUND = [`confirm ${OLD}/flowschemas at 32`];
const flowSchemas = { group: GROUP, version: "v1beta3", resource: "flowschemas", removedRelease: "1.32" };
const endpoints = { group: "", version: "v1", resource: "endpoints", removedRelease: null };
const REQUESTED = complete([{ ...flowSchemas, since: "2026-12-20T08:30:10.000Z" }, endpoints]);

function run(evidence = {}, { manifests = [], ...cluster } = {}) {
  const situation = situationOf({
    server: "v1.30.3",
    target: 32,
    evidence: { servedApis: complete([OLD, NEW]), ...evidence },
    ...cluster,
  });
  const capture = {
    ...situation.capture,
    manifests: manifests.flatMap((each, index) => manifestOf(each, `app.yaml:${index + 1}`) ?? []),
  };
  return outcomeOf(removedApi, { ...situation, capture });
}
const check = (...args) => digest(run(...args));
const written = (managedFields: object[], annotations = {}) => ({
  apiWriters: complete(
    [API_WRITERS.keep("FlowSchema", { metadata: { name: "batch", managedFields, annotations } }).item].filter(Boolean),
  ),
});
const entry = (apiVersion: string, day: number, more = {}) => ({
  manager: "helm",
  operation: "Update",
  apiVersion,
  time: `2026-12-0${day}T00:00:00Z`,
  ...more,
});

test.each([
  [31, { deprecatedApis: REQUESTED }, []],
  [33, { deprecatedApis: REQUESTED }, FOUND],
  [32, { deprecatedApis: FORBIDDEN }, ["failed"]],
  [32, { apiWriters: FORBIDDEN }, ["failed"]],
  [32, { servedApis: FORBIDDEN }, ["failed"]],
  [32, { servedApis: complete([NEW]), deprecatedApis: FORBIDDEN, apiWriters: FORBIDDEN }, []],
  [31, { servedApis: FORBIDDEN, deprecatedApis: FORBIDDEN, apiWriters: FORBIDDEN }, []],
  [30, { deprecatedApis: FORBIDDEN }, ["not-applicable"]],
  [null, { deprecatedApis: REQUESTED }, ["no-input"]],
])("from 1.30 to %s, case %#", (target, evidence, expected) => {
  expect(check(evidence, { target })).toEqual(expected);
});

test.each([
  ["an update", written([entry(OLD, 1)]), FOUND],
  ["an update that its manager has outdated", written([entry(OLD, 1), entry(NEW, 2)]), []],
  ["both in one second", written([entry(OLD, 1), entry(NEW, 1)]), []],
  ["a rollback", written([entry(NEW, 1), entry(OLD, 2)]), FOUND],
  ["another manager's later update", written([entry(OLD, 1), entry(NEW, 2, { manager: "kubectl-edit" })]), FOUND],
  ["an old apply, whose time does not move", written([entry(OLD, 1, { operation: "Apply" }), entry(NEW, 2)]), FOUND],
  ["a status", written([entry(OLD, 1, { subresource: "status" })]), []],
  ["the server's own write", written([entry(OLD, 1, { manager: "api-priority-and-fairness-config-producer-v1" })]), []],
  ["the server's own object", written([entry(OLD, 1)], { "apf.kubernetes.io/autoupdate-spec": "true" }), []],
  ["only the last-applied annotation", written([], { [LAST_APPLIED]: JSON.stringify({ apiVersion: OLD }) }), FOUND],
  ["a version that is gone already", written([entry(`${GROUP}/v1beta2`, 1)]), []],
])("%s", (_, evidence, expected) => {
  expect(check(evidence)).toEqual(expected);
});

test("one finding names the object, its manager, its release, and since when the metric counts", () => {
  const release = { "meta.helm.sh/release-name": "limits", "meta.helm.sh/release-namespace": "ops" };
  const { findings } = run({ ...written([entry(OLD, 1)], release), deprecatedApis: REQUESTED });
  expect(findings).toMatchObject([{ objects: [{ kind: "FlowSchema", namespace: null, name: "batch" }] }]);
  expect(findings[0].message).toMatch(
    /FlowSchema batch \(by helm, for the Helm release ops\/limits\).*2026-12-20 at 08:30 UTC/,
  );
});

test("OpenShift's counts name the callers, and outrank the metric", () => {
  const counted = (username: string) => {
    const status = { removedInRelease: "1.32", last24h: [{ byNode: [{ byUser: [{ username, requestCount: 3 }] }] }] };
    const apiRequestCounts = listed(API_REQUEST_COUNTS, [
      { metadata: { name: `flowschemas.v1beta3.${GROUP}` }, status },
    ]);
    const nodes = [rawNode("a", { labels: { "node.openshift.io/os_id": "rhel" } })];
    return run({ apiRequestCounts, deprecatedApis: REQUESTED }, { nodes });
  };
  expect(counted("system:kube-controller-manager").findings).toEqual([]);
  expect(digest(counted("deployer"))).toEqual(FOUND);
  expect(counted("deployer").findings[0].message).toContain("requested by deployer");
});

test("a manifest blocks from the minor that refuses it", () => {
  const spec = { volumes: [{ gitRepo: {} }] };
  const manifests = [
    { apiVersion: OLD, kind: "FlowSchema", metadata: { name: "batch" } },
    { apiVersion: "v1", kind: "Pod", metadata: { name: "clone" }, spec },
    { apiVersion: "policy/v1beta1", kind: "PodDisruptionBudget", metadata: { name: "web" } },
  ];
  const gone = "blocker policy/v1beta1/poddisruptionbudgets";
  expect(check({}, { manifests, target: 30 })).toEqual([gone]);
  expect(check({}, { manifests, target: 33 })).toEqual([
    `blocker ${OLD}/flowschemas at 32`,
    gone,
    "blocker gitRepo volumes at 33",
  ]);
  expect(run({}, { manifests }).findings[0].message).toContain("app.yaml:1 (FlowSchema batch)");
});

test("a kind with no stable version is judged by its objects, since listing it sets the metric", () => {
  const deprecatedApis = complete([
    { group: "policy", version: "v1beta1", resource: "podsecuritypolicies", removedRelease: "1.25" },
  ]);
  const on24 = (...items) =>
    check(
      { servedApis: complete(["policy/v1beta1"]), deprecatedApis, apiWriters: complete(items) },
      { server: "v1.24.3", target: 25 },
    );
  const olderThanManagedFields = API_WRITERS.keep("PodSecurityPolicy", { metadata: { name: "loose" } }).item;
  expect(on24()).toEqual([]);
  expect(on24(olderThanManagedFields)).toEqual(["confirm policy/v1beta1/podsecuritypolicies at 25"]);
});
