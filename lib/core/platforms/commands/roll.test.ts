import { describe, expect, test } from "vitest";
import type { RawNode } from "@/lib/core/evidence/wire";
import type { Recipe } from "@/lib/core/model/playbook";
import { type NodeOptions, rawNode } from "@/lib/testing/objects";
import { nodesMove, planContextOf, runWithStandIns } from "@/lib/testing/platforms";
import { guarded } from "./guard";
import { roll } from "./roll";

const STATE = "*--ignore-not-found";

function workers(count: number, options: NodeOptions = {}) {
  return Array.from({ length: count }, (_, index) => rawNode(`worker-${index + 1}`, options));
}

function linesFor(nodes: RawNode[], recipe: Partial<Recipe> = {}, move = {}) {
  const context = planContextOf({ nodes });
  const lines = roll({ ...nodesMove(context, 35), ...move }, context, {
    upgrade: ['ssh upgrade "node/$node"'],
    ...recipe,
  });
  return guarded(lines, context);
}

/** What was done to which node, leaving out the reads. */
function actionsOf(lines: string[], answers = {}) {
  const { ok, calls } = runWithStandIns(lines, { [STATE]: "echo node Ready none 9d v1.35.2", ...answers });
  const actions = calls.flatMap((words) => /(drain|upgrade|uncordon) node\/\S+/.exec(words.join(" "))?.[0] ?? []);
  return [...actions, ok ? "done" : "stopped"].join(", ").replaceAll("node/", "");
}

describe("rolling nodes", () => {
  test.each([
    [
      "finishes one before it drains the next",
      {},
      "drain worker-1, upgrade worker-1, uncordon worker-1, drain worker-2, upgrade worker-2, uncordon worker-2, done",
    ],
    ["stops at a failed drain", { "*drain*": "return 1" }, "drain worker-1, stopped"],
    ["stops at a failed upgrade", { "ssh*": "return 1" }, "drain worker-1, upgrade worker-1, stopped"],
    [
      "waits while not Ready",
      { [STATE]: "echo n NotReady none 9d v1.35.2" },
      "drain worker-1, upgrade worker-1, stopped",
    ],
    ["waits while still old", { [STATE]: "echo n Ready none 9d v1.34.3" }, "drain worker-1, upgrade worker-1, stopped"],
    ["waits while the node is gone", { [STATE]: "true" }, "drain worker-1, upgrade worker-1, stopped"],
  ])("%s", (_, answers, expected) => {
    expect(actionsOf(linesFor(workers(2)), answers)).toBe(expected);
  });

  test("a node may be replaced where the recipe allows, but a failed read is not a node gone", () => {
    const lines = linesFor(workers(2), { replaces: true });
    const list = { "*get nodes*": "echo worker-9 Ready none 9d v1.34.3" };
    expect(actionsOf(lines, { ...list, [STATE]: "true" })).toBe("drain worker-9, upgrade worker-9, done");
    expect(actionsOf(lines, { ...list, [STATE]: "return 1" })).toBe("drain worker-9, upgrade worker-9, stopped");
  });

  test("gives up on a node that never comes back, and leaves the next one alone", () => {
    const lines = ["sleep() { SECONDS=$((SECONDS + 600)); }", ...linesFor(workers(2))];
    const { ok, calls, errors } = runWithStandIns(lines, { [STATE]: "echo n NotReady none 9d v1.34.3" });
    expect(ok).toBe(false);
    expect(errors).toContain("Gave up after 60 minutes of waiting for worker-1.");
    expect(calls.flat()).not.toContain("node/worker-2");
  });

  test.each([
    ["v1.35.2", "stopped"],
    ["v1.35.12", "uncordon worker-1"],
    ["v1.35.100-eks-1", "uncordon worker-1"],
    ["v1.34.12", "stopped"],
  ])("on the way to 1.35.12, a node at %s leads to: %s", (version, next) => {
    const lines = linesFor(workers(2), {}, { release: { minor: 35, patch: 12, build: null } });
    expect(actionsOf(lines, { [STATE]: `echo n Ready none 9d ${version}` }).split(", ")[2]).toBe(next);
  });

  test.each([
    ["boot-1", "stopped"],
    ["boot-2", "uncordon worker-1"],
  ])("in a roll, a node that was at boot-1 and is Ready at %s leads to: %s", (boot, next) => {
    const lines = linesFor(workers(2), {}, { newImage: true });
    const { ok, calls } = runWithStandIns(lines, {
      "*bootID} --ignore-not-found": `echo ${boot}`,
      [STATE]: "echo n Ready none 9d v1.35.2",
    });
    expect(calls.some((words) => words.at(-1)?.endsWith("systemctl reboot"))).toBe(true);
    expect([ok, calls.some((words) => words.includes("uncordon"))]).toEqual([next !== "stopped", next !== "stopped"]);
  });

  test.each([
    ["It will be rolled.", 2, true],
    ["No controller.", 1, false],
  ])("a drain that fails once with %j is run %i times", (failure, times, finishes) => {
    const context = { ...planContextOf({ nodes: workers(2) }), temporaryDenials: ["will be rolled"] };
    const lines = guarded(roll(nodesMove(context, 35, /worker-1/), context, { upgrade: [] }), context);
    const { ok, calls, errors } = runWithStandIns(["sleep() { waited=yes; }", ...lines], {
      "*drain*": `[[ $waited ]] || { echo '${failure}' >&2; return 1; }`,
      [STATE]: "echo n Ready none 9d v1.35.2",
    });
    expect([calls.filter((words) => words.includes("drain")).length, ok]).toEqual([times, finishes]);
    expect(errors).toContain(failure);
  });

  test("a single node is not drained", () => {
    expect(actionsOf(linesFor(workers(1)))).toBe("upgrade worker-1, done");
  });

  test("a node that was cordoned stays so", () => {
    const lines = linesFor([rawNode("worker-1", { cordoned: true }), rawNode("worker-2")]);
    expect(actionsOf(lines, { "*worker-1*unschedulable*": "echo true" })).toBe(
      "drain worker-1, upgrade worker-1, drain worker-2, upgrade worker-2, uncordon worker-2, done",
    );
  });
});

describe("a step of thousands of nodes", () => {
  const master = rawNode("master", { role: "control-plane" });
  const pooled = rawNode("other", { labels: { "kops.k8s.io/instancegroup": "gpu" } });
  const virtual = rawNode("virtual", { labels: { type: "virtual-kubelet" } });

  test.each([
    [{ labels: { "kops.k8s.io/instancegroup": "web" } }, "--selector kops.k8s.io/instancegroup=web "],
    [{ role: "worker" }, "--selector node-role.kubernetes.io/worker= "],
    [{}, "--selector '!node-role.kubernetes.io/control-plane,!kops.k8s.io/instancegroup,!type' "],
  ])("stays short: %j", (options, selector) => {
    const lines = linesFor([master, pooled, virtual, ...workers(3000, options)]);
    expect(lines.length).toBeLessThan(25);
    expect(lines.join("\n")).toContain(selector);
  });

  test("takes only the nodes that are still behind, so it can be run again", () => {
    const table = "printf '%s Ready none 9d %s\\n' a v1.35.0 b v1.9.11 c v1.36.1 d unstamped";
    expect(actionsOf(linesFor(workers(3000)), { "*get nodes*": table })).toBe("drain b, upgrade b, uncordon b, done");
  });

  test("to a patch release, takes only the nodes that lack it", () => {
    const table = "printf '%s Ready none 9d %s\\n' a v1.35.12 b v1.35.9-eks-1 c v1.36.1 d v1.34.20";
    const lines = linesFor(workers(3000), {}, { release: { minor: 35, patch: 12, build: null } });
    const actions = actionsOf(lines, { "*get nodes*": table, [STATE]: "echo n Ready none 9d v1.35.12" });
    expect(actions.match(/drain \w/g)).toEqual(["drain b", "drain d"]);
  });

  test("stops if the nodes cannot be listed", () => {
    expect(actionsOf(linesFor(workers(3000)), { "*get nodes*": "return 1" })).toBe("stopped");
  });

  test("names its nodes where no label tells them from the rest", () => {
    const inSet = (name: string) => ({ annotations: { "cluster.x-k8s.io/owner-name": name } });
    const actions = actionsOf(linesFor([...workers(30, inSet("web")), rawNode("other", inSet("gpu"))]));
    expect(actions.match(/drain worker/g)).toHaveLength(30);
    expect(actions).not.toContain("other");
  });
});
