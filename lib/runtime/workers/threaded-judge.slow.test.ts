import { build } from "esbuild";
import { expect, test } from "vitest";
import { assess } from "@/lib/core/assess/assessment";
import { readinessOf } from "@/lib/core/assess/readiness";
import { BUDGETS } from "@/lib/core/evidence/kinds/budgets";
import { NODES } from "@/lib/core/evidence/kinds/nodes";
import { PODS } from "@/lib/core/evidence/kinds/pods";
import { complete } from "@/lib/core/model/evidence";
import { nodesOfFinding } from "@/lib/server/screens/finding-link";
import { readinessScreen } from "@/lib/server/screens/readiness-screen";
import { assessmentOf, criteriaOf, listed } from "@/lib/testing/clusters";
import { tempFile } from "@/lib/testing/fake-api-server";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { verdictJob } from "./judge";
import { threadedJudge } from "./threaded-judge";

const NEXT = { target: "next", nodesOnly: false };
const criteria = criteriaOf();
const { outputFiles } = await build({
  entryPoints: ["lib/runtime/workers/worker.ts"],
  bundle: true,
  platform: "node",
  write: false,
});
const WORKER = outputFiles[0].text;

const NAMES = Array.from({ length: 1060 }, (_, index) => `n${index}`);
/** Too large to be judged on the serving thread, and each of its long lists is sent in two slices. */
const LARGE = assessmentOf({
  nodes: NAMES.map((name) => rawNode(name)),
  pods: NAMES.map((name) => rawComponentPod("kube-proxy", name, "v1.34.3")),
  evidence: { pods: listed(PODS, [rawPod("web-1", { node: "n7" })]) },
});

function changed(evidence, name = "prod") {
  const capture = { ...LARGE.capture, evidence: { ...LARGE.capture.evidence, ...evidence } };
  return assess(
    { name, kind: "live" },
    { state: "ready", capture, observedAt: LARGE.observedAt, error: null },
    criteria,
  );
}

test("a thread answers as the serving thread would, while nodes, budgets, criteria and clusters change", async () => {
  const judge = threadedJudge(tempFile("worker.cjs", WORKER));
  const { items } = LARGE.capture.evidence.nodes;
  const tooNew = listed(NODES, [rawNode("new", { kubelet: "v1.36.0" })]).items;
  const budgets = listed(BUDGETS, [rawBudget("web", { spec: { maxUnavailable: 0 }, counts: [1, 1, 1] })]);
  const verdicts = [];
  for (const [assessment, given] of [
    [LARGE, criteria],
    [changed({ nodes: complete([...items.slice(50).reverse(), ...tooNew]) }), criteria],
    [changed({ nodes: complete(items.slice(1)) }, "other"), criteria],
    [changed({ budgets }), criteria],
    [changed({ budgets }), criteriaOf({ skip: ["drain-blocked"] })],
    [{ ...LARGE, state: "stale" }, criteria],
  ]) {
    const screen = await judge(readinessScreen, assessment, NEXT, given);
    expect(screen).toEqual(readinessScreen(assessment, NEXT, given));
    expect(await judge(verdictJob, assessment, null, given)).toEqual(verdictJob(assessment, null, given));
    verdicts.push(screen.readiness.verdict);
  }
  expect(verdicts).toEqual(["ready", "blocked", "ready", "blocked", "ready", "unknown"]);
});

test("a job's problem arrives whole", async () => {
  const judge = threadedJudge(tempFile("worker.cjs", WORKER));
  const asked = { id: "drain-blocked:gone", question: NEXT };
  const here = await (async () => nodesOfFinding(LARGE, asked, criteria))().catch((problem) => problem);
  const { code, message, hint, status } = here;
  await expect(judge(nodesOfFinding, LARGE, asked, criteria)).rejects.toMatchObject({ code, message, hint, status });
});

test("a thread that dies fails its job, and the next job gets a new one", async () => {
  const flag = JSON.stringify(tempFile("flag", ""));
  const diesOnce = `if (!require("fs").readFileSync(${flag}).length) { require("fs").writeFileSync(${flag}, "x"); process.exit(); }`;
  const judge = threadedJudge(tempFile("worker.cjs", `${diesOnce}\n${WORKER}`));
  await expect(judge(readinessOf, LARGE, NEXT, criteria)).rejects.toThrow("A judging thread has ended.");
  expect((await judge(readinessOf, LARGE, NEXT, criteria)).verdict).toBe("ready");
});
