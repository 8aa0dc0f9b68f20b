// Taking evidence away from a blocked input never gives "ready", unless docs/files.md says that the loss leaves no trace.

import fc from "fast-check";
import { expect, test } from "vitest";
import { isProblem } from "@/lib/core/common/problem";
import { markerOf } from "@/lib/core/evidence/collect/markers";
import { isResourceKind } from "@/lib/core/evidence/kind";
import { KINDS } from "@/lib/core/evidence/registry";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { judge } from "./testing/judge";
import { json, list, yaml } from "./testing/samples";

const FAULTS = ["kubelet", "kube-proxy", "budget", "removed API"];

const scenes = fc.record({
  nodes: fc.integer({ min: 2, max: 4 }).map((count) => ["a", "b", "c", "d"].slice(0, count)),
  namespaces: fc.subarray(["shop", "data", "mail"], { minLength: 2 }),
  fault: fc.constantFrom(...FAULTS),
  at: fc.nat(11),
  /** Budgets that cover no pod cannot betray the loss of any. */
  emptyBudgets: fc.boolean(),
  print: fc.constantFrom(json, yaml),
  form: fc.constantFrom("one file", "a file for each command", "collected"),
});

const losses = fc.record({
  of: fc.constantFrom(
    "a kind",
    "a namespace",
    "all namespaces but one",
    "a node",
    "a node's pods",
    "all other nodes' pods",
    "the end",
  ),
  /** Whether a namespace goes from every list or from one. */
  everywhere: fc.boolean(),
  which: fc.noBias(fc.nat(99_999)),
  pick: fc.noBias(fc.nat(99_999)),
});

const pick = (choices, number) => choices[number % choices.length];
const series = (removed) =>
  `apiserver_requested_deprecated_apis{group="storage.k8s.io",removed_release="${removed}",resource="volumeattributesclasses",version="v1alpha1"} 1\n`;

/** What each command prints, by the name of its marker. */
function outputsOf({ nodes, namespaces, fault, at, emptyBudgets }) {
  const isFaulty = (kind, choices, each) => fault === kind && each === pick(choices, at);
  const condition = { type: "Available", status: "True" };
  return {
    ...Object.fromEntries(
      Object.values(KINDS)
        .filter(isResourceKind)
        .map((kind) => [markerOf(kind), []]),
    ),
    nodes: nodes.map((node) => rawNode(node, isFaulty("kubelet", nodes, node) ? { kubelet: "v1.30.1" } : {})),
    pods: nodes.flatMap((node) => [
      rawComponentPod("kube-proxy", node, isFaulty("kube-proxy", nodes, node) ? "v1.30.1" : "v1.34.3"),
      ...["kube-system", ...namespaces].map((namespace) => rawPod(`web-${node}`, { namespace, node })),
    ]),
    poddisruptionbudgets: namespaces.map((namespace) => {
      if (emptyBudgets && fault !== "budget") {
        return rawBudget("old", {
          namespace,
          spec: { maxUnavailable: 1, selector: { matchLabels: { app: "old" } } },
          counts: [0, 0, 0],
        });
      }
      const spare = isFaulty("budget", namespaces, namespace) ? 0 : 1;
      const counts = [nodes.length, nodes.length - spare, nodes.length];
      return rawBudget("web", { namespace, spec: { maxUnavailable: spare }, counts });
    }),
    daemonsets: [
      { apiVersion: "apps/v1", kind: "DaemonSet", metadata: { namespace: "kube-system", name: "kube-proxy" } },
    ],
    apiservices: [
      {
        apiVersion: "apiregistration.k8s.io/v1",
        kind: "APIService",
        metadata: { name: "v1beta1.metrics.k8s.io" },
        spec: { service: { namespace: "kube-system", name: "metrics" } },
        status: { conditions: [condition] },
      },
    ],
    version: "Client Version: v1.34.3\nServer Version: v1.34.3\n",
    apis: `${JSON.stringify({ kind: "APIGroupList", groups: [{ versions: [{ groupVersion: "storage.k8s.io/v1alpha1" }] }] })}\n`,
    managedfields: "",
    metrics: series(fault === "removed API" ? "1.35" : ""),
  };
}

function filesOf(outputs, { print, form }) {
  const saved = Object.entries(outputs).filter(([, output]) => form === "collected" || output.length > 0);
  const texts = saved.map(([name, output]) => {
    const text = Array.isArray(output) ? print(list(...output)) : output;
    return form === "collected" ? `${text}# skewboard: all ${name}\n` : text;
  });
  if (form === "collected") return [`# skewboard: begin\n${texts.join("")}# skewboard: end\n`];
  return form === "one file" ? [texts.join("")] : texts;
}

/** The files after the loss, or null for a loss that the docs say leaves no trace. */
function filesAfter(loss, scene) {
  const outputs = outputsOf(scene);
  if (loss.of === "the end") {
    const files = filesOf(outputs, scene);
    const index = loss.which % files.length;
    return files.with(index, files[index].slice(0, loss.pick % files[index].length));
  }
  if (loss.of === "a kind") {
    delete outputs[pick(Object.keys(outputs), loss.which)];
    return filesOf(outputs, scene);
  }
  const node = pick(scene.nodes, loss.pick);
  if (loss.of === "a node") {
    return filesOf({ ...outputs, nodes: outputs.nodes.filter(({ metadata }) => metadata.name !== node) }, scene);
  }
  if (scene.form === "collected") return null;

  const namespace = pick(["kube-system", ...scene.namespaces], loss.pick);
  const keeps = {
    "a namespace": ({ metadata }) => metadata.namespace !== namespace,
    "all namespaces but one": ({ metadata }) => metadata.namespace === namespace,
    "a node's pods": ({ spec }) => spec?.nodeName !== node,
    "all other nodes' pods": ({ spec }) => (spec?.nodeName ?? node) === node,
  }[loss.of];
  const lists = ["pods", "poddisruptionbudgets", "daemonsets"];
  for (const name of loss.everywhere ? lists : [pick(lists, loss.which)]) outputs[name] = outputs[name].filter(keeps);
  return filesOf(outputs, scene);
}

async function verdictOf(files) {
  try {
    return (await judge(files)).verdict;
  } catch (error) {
    if (isProblem(error)) return "refused";
    throw error;
  }
}

test("each scene is kept from ready by its fault alone", async () => {
  const property = fc.asyncProperty(scenes, async (scene) => {
    // Only a person can tell whether the client of a removed API still runs.
    const expected = scene.fault === "removed API" ? "unknown" : "blocked";
    expect(await verdictOf(filesOf(outputsOf(scene), scene))).toBe(expected);
    // Only the collect script marks a list as whole.
    const healthy = scene.form === "collected" ? "ready" : "unknown";
    expect(await verdictOf(filesOf(outputsOf({ ...scene, fault: null }), scene))).toBe(healthy);
  });
  await fc.assert(property, { numRuns: 60 });
});

test.each(FAULTS)("losing any one kind from a collected file does not hide the fault: %s", async (fault) => {
  const scene = { nodes: ["a", "b"], namespaces: ["shop"], fault, at: 0, print: json, form: "collected" };
  const hiding = [];
  for (const [which, name] of Object.keys(outputsOf(scene)).entries()) {
    if ((await verdictOf(filesAfter({ of: "a kind", which }, scene))) === "ready") hiding.push(name);
  }
  expect(hiding).toEqual([]);
});

test("no loss makes a blocked cluster ready", { timeout: 180_000 }, async () => {
  const property = fc.asyncProperty(scenes, losses, async (scene, loss) => {
    const files = filesAfter(loss, scene);
    fc.pre(files !== null);
    expect(await verdictOf(files)).not.toBe("ready");
  });
  await fc.assert(property, { numRuns: 700 });
});
