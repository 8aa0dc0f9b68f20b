import { rawNode } from "@/lib/testing/objects";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { expect, test } from "../support/fixtures";

test("Fleet and the metrics follow a node that fails, and a budget that Readiness has seen", async ({
  cluster,
  serve,
}) => {
  await cluster.create(rawNode("cp", { role: "control-plane" }), rawNode("a"), rawNode("b"));
  const { url } = await serve(["--kubeconfig", cluster.kubeconfig]);
  const json = async (path: string) => (await fetch(url + path)).json();
  const fleet = async () => (await json("/api/v1/fleet")).clusters[0].verdict;
  const metrics = async () =>
    /^skewboard_upgrade_verdict\{.*verdict="(\w+)"\} 1$/m.exec(await (await fetch(`${url}/metrics`)).text())?.[1];
  const setReady = (status: string) => cluster.patchNode("cp", { status: { conditions: [{ type: "Ready", status }] } });
  expect([await fleet(), await metrics()]).toEqual(["ready", "ready"]);

  await setReady("False");
  await expect.poll(metrics).toBe("unknown");
  expect([await fleet(), (await json("/api/v1/readiness")).verdict]).toEqual(["unknown", "unknown"]);
  await setReady("True");
  await expect.poll(fleet).toBe("ready");

  await cluster.create(rawPod("web-1"), rawBudget("web", { spec: { maxUnavailable: 0 }, counts: [1, 1, 1] }));
  const { verdict } = await json("/api/v1/readiness?refresh=1");
  expect([verdict, await metrics(), await fleet()]).toEqual(["blocked", "blocked", "blocked"]);
});
