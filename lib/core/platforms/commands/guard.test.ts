import { describe, expect, test } from "vitest";
import type { PlanContext } from "@/lib/core/model/playbook";
import { clusterFor } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { clustersWithPool, nodesMove, planContextOf, runWithStandIns } from "@/lib/testing/platforms";
import { planNotes, scriptFor } from "./commands-for";
import { guarded, rememberCluster } from "./guard";
import { kubectl } from "./script";

const CLUSTERS = clustersWithPool("web");
const UID = "*get namespace kube-system*";

function scriptsOf(context: PlanContext): string[][] {
  const moves = [
    { action: "control-plane", to: 35 },
    { action: "kube-proxy", to: 35 },
    nodesMove(context, 35),
  ] as const;
  const scripts = [
    ...moves.map((move) => scriptFor(move, context).lines),
    ...planNotes(context).map((note) => note.commands),
  ];
  return scripts.filter((lines) => lines.length > 0).map((lines) => lines.map((line) => line.replace("PATCH", "9")));
}

test.each(Object.entries(CLUSTERS))("on %s, no script gets past its first call in another cluster", (_, cluster) => {
  for (const lines of scriptsOf(planContextOf(cluster))) {
    const { ok, calls, errors } = runWithStandIns(lines, { [UID]: "echo another" });
    expect([ok, calls.length]).toEqual([false, 1]);
    expect(errors).toContain("This is not the cluster that the plan was made for");
  }
});

test.each([
  ["EKS node group", "*certificateAuthority*", "echo another | base64", /update-/],
  ["EKS node group", "*certificateAuthority*", "true", /update-/],
  ["GKE", "*clusterCaCertificate*", "echo another | base64", /clusters (upgrade|update)/],
  ["AKS", "az aks show*--query id*", "echo /subscriptions/s2/resourcegroups/g", /upgrade|update/],
  ["Talos", "talosctl*boot_id", "echo boot-2", /upgrade-k8s|patch|drain/],
  ["kubeadm on Ubuntu", "ssh*boot_id", "return 1", /sudo|drain/],
  ["k3s", "ssh*boot_id", "return 1", /curl|drain/],
] as const)("on %s, nothing is changed when %s leads elsewhere: %s", (cluster, call, answer, change) => {
  const answers = { "*--raw /version": "echo v1.35.2", "*InternalIP*": "echo 192.0.2.7", [call]: answer };
  const runs = scriptsOf(planContextOf(CLUSTERS[cluster])).map((lines) => runWithStandIns(lines, answers));
  expect(runs.flatMap(({ calls }) => calls.map((words) => words.join(" "))).join("\n")).not.toMatch(change);
  expect(runs[0]?.errors).toMatch(/not the cluster|another machine/);
});

test.each([
  [[], "kubectl --context lab"],
  [["/a b/config"], "kubectl --kubeconfig '/a b/config' --context lab"],
  [["/a", "/b"], "KUBECONFIG=/a:/b kubectl --context lab"],
])("commands carry the kubeconfig %j", (kubeconfig, expected) => {
  expect(kubectl({ ...planContextOf({}, "lab"), live: true, kubeconfig })).toBe(expected);
});

test.each([
  [["false"], "false"],
  [["inner() { ssh x; }", "inner"], "return 3"],
  [["value=$(ssh x | cat)"], "value=$(ssh x | cat)"],
])("a failure in %j is named once, and ends the step", (lines, named) => {
  const run = runWithStandIns(guarded([...lines, "ssh later"], planContextOf({})), { "ssh x": "return 3" });
  expect(run).toMatchObject({ ok: false, errors: `Step stopped, because this failed: ${named}\n` });
  expect(run.calls.flat()).not.toContain("later");
});

describe("without the cluster's UID", () => {
  const contextOf = (metadata: object): PlanContext => {
    const node = rawNode("a");
    const nodes = [
      { ...node, metadata: { ...node.metadata, uid: undefined, creationTimestamp: undefined, ...metadata } },
    ];
    return { cluster: clusterFor({ nodes }), name: "file", live: false };
  };
  const passes = (lines: string[], found: string) =>
    runWithStandIns(lines, { "*custom-columns*": `echo '${found}'` }).ok;

  test.each([
    [{ uid: "u1" }, "u1", "u2"],
    [{ creationTimestamp: "2026-01-02T03:04:05Z" }, "a    2026-01-02T03:04:05Z", "a    2026-01-02T03:04:06Z"],
    [{}, "a", ""],
  ])("a node with %j is the proof", (metadata, same, other) => {
    const lines = guarded(["true"], contextOf(metadata));
    expect([passes(lines, same), passes(lines, other)]).toEqual([true, false]);
  });

  test("a cluster that was proved is still known once its nodes are gone, but only to its own plan", () => {
    const proved = rememberCluster(contextOf({ uid: "u1" })).flatMap(({ commands }) => commands);
    const nodesGo = 'kubectl() { [[ $* != *namespace* ]] || echo "$now"; }';
    const later = (uid: string, now: string) =>
      passes([...proved, `now=${now}`, nodesGo, ...guarded(["true"], contextOf({ uid }))], "u1");
    expect([later("u1", "0c1a57e2"), later("u1", "another"), later("u2", "0c1a57e2")]).toEqual([true, false, false]);
  });
});
