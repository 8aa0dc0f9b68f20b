import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { nodesAt } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { AS_OF, expect, mergeKubeconfigs, test } from "../support/fixtures";
import { CLEAN_ENV, ENTRY, runSkewboard } from "../support/skewboard";

test("check's exit code follows what the user may read, and the folder's skewboard.yaml", async ({ cluster }, info) => {
  await cluster.create(...nodesAt(32), rawNode("resting", { cordoned: true }));
  await cluster.grant("alice", [{ verbs: ["list"], resources: ["nodes"] }]);
  const KUBECONFIG = mergeKubeconfigs(
    ...["admin", "alice", "bob"].map((user) => cluster.kubeconfigFor({ name: user, user })),
  );
  const run = (args: string) =>
    runSkewboard([...args.split(" "), ...AS_OF], { env: { KUBECONFIG }, cwd: info.outputPath() });

  const codes = { "check --strict": 1, "check --context alice": 3, "check --context alice --nodes-only": 0 };
  for (const [args, code] of Object.entries(codes)) expect((await run(args)).code, args).toBe(code);

  const all = await run("check --all-contexts --target 1.36 -o json");
  expect([all.code, all.stderr]).toEqual([2, expect.stringMatching(/^error: bob: .*list nodes/)]);
  expect(JSON.parse(all.stdout).results).toMatchObject([
    { verdict: "blocked" },
    { verdict: "blocked" },
    { verdict: "unknown", error: { code: "forbidden" } },
  ]);
  const partial = await run("nodes --all-contexts -o csv");
  expect([partial.code, partial.stdout.trim().split("\n").length]).toEqual([2, 5]);

  writeFileSync(
    info.outputPath("skewboard.yaml"),
    "version: 1\nwaivers:\n  - {rule: node-not-ready, reason: Being repaired, until: 2026-01-15}\n",
  );
  expect(await run("check --strict")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Waived\s+until\s+2026-01-15:\s+Being\s+repaired/),
  });
});

test("a too-old Node gets a plain message", () => {
  const pretend = 'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"18.20.4"})';
  const { status, stderr } = spawnSync(process.execPath, ["--import", pretend, ENTRY, "--version"], {
    encoding: "utf8",
    env: CLEAN_ENV,
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining("needs Node.js 20.19 or later, and this is 18.20.4")]);
});

test("a reader that stops early causes no error", () => {
  const script = '"$0" "$1" nodes --demo -o json --as-of 2026-01-15 | head -n 1';
  expect(spawnSync("sh", ["-c", script, process.execPath, ENTRY], { encoding: "utf8", env: CLEAN_ENV })).toMatchObject({
    stdout: "{\n",
    stderr: "",
  });
});

test("serve prints its URL and source, and names a port in use", async ({ serve }) => {
  const { url, output } = await serve([]);
  expect(output.stdout).toBe(`Skewboard is at ${url}\nSource: the sample fleet, as no kubeconfig was found\n`);
  expect(await runSkewboard(["--port", new URL(url).port])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("already in use"),
  });
});

for (const signal of ["SIGTERM", "SIGINT"] as const) {
  test(`${signal} stops it, with a watch and an event stream open`, async ({ cluster, serve }) => {
    const server = await serve(["--kubeconfig", cluster.kubeconfig]);
    const ended = (await fetch(`${server.url}/api/v1/events`)).text().catch(() => "cut");
    expect(await server.stop(signal)).toBe(0);
    expect(await ended).toBe("cut");
  });
}
