import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { nodesAt } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import manifest from "../../package.json" with { type: "json" };
import { AS_OF, expect, mergeKubeconfigs, test } from "../support/fixtures";
import { CLEAN_ENV, ENTRY, ownDataFolder, runSkewboard } from "../support/skewboard";

const asList = (...items: object[]) => JSON.stringify({ kind: "List", items });

test("check's exit code is the first of 2, 1, 3, 0 that applies", async ({ startCluster }) => {
  const cluster = await startCluster();
  await cluster.create(...nodesAt(32), rawNode("resting", { cordoned: true }));
  await cluster.grant("alice", [{ verbs: ["list"], resources: ["nodes"] }]);
  const KUBECONFIG = mergeKubeconfigs(
    ...["admin", "alice", "bob"].map((user) => cluster.kubeconfigFor({ name: user, user })),
  );
  const run = (args: string) => runSkewboard([...args.split(" "), ...AS_OF], { env: { KUBECONFIG }, cwd: cluster.dir });

  const codes = {
    check: 0,
    "check --strict": 1,
    "check --strict --skip node-not-ready": 0,
    "check --target 1.36": 1,
    "check --target 1.33": 2,
    "check --context alice": 3,
    "check --context alice --nodes-only": 0,
    "check --context admin --context alice --target 1.33": 3,
    "check --context admin --context alice --strict": 1,
    "nodes --context alice": 0,
    "--context alice check": 3,
    "nodes --all-contexts --filter cluster=admin": 0,
  };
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
    `${cluster.dir}/skewboard.yaml`,
    "version: 1\nwaivers:\n  - {rule: node-not-ready, reason: Being repaired, until: 2026-01-15}\n",
  );
  expect(await run("check --strict")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Waived\s+until\s+2026-01-15:\s+Being\s+repaired/),
  });
});

test("bad usage exits 2 with a plain message, and nothing on standard output", async () => {
  const cases = {
    nodes: "No kubeconfig was found",
    check: "No kubeconfig was found",
    "serve --context prod": "No kubeconfig was found",
    "serve --kubeconfig missing.yaml": "missing.yaml",
    chek: "Did you mean check?",
    "--prot 1": "Did you mean --port?",
    "--port 99999": "up to 65535",
    "nodes --demo --filter skew": "KEY=VALUE",
    "nodes --demo --filter cluster=prod": 'No cluster called "prod"',
    "nodes --demo --group-by colour": '"colour" is not a key',
    "nodes --demo --control-plane 1.34": "is only for files",
    "nodes -f missing.json": "missing.json does not exist",
    [`nodes -f ${ownDataFolder().SKEWBOARD_DATA_DIR}`]: "is an empty folder",
    "check --demo --skip skew": "The rules are",
    "check --demo --as-of 2026-02-30": "YYYY-MM-DD",
    "check --demo --target 2": "is not a target",
    "check --demo --config missing.yaml": "missing.yaml cannot be read",
    "lifecycle update --from http://127.0.0.1:1": "127.0.0.1:1",
  };
  for (const [args, message] of Object.entries(cases)) {
    const result = await runSkewboard(args.split(" "));
    expect(result, args).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
    expect(result.stderr, args).not.toMatch(/\n +at |Unexpected failure/);
  }
});

test("a stale CSV is unknown, not unreadable", async () => {
  const input = "name,kubelet_version,control_plane_version,cluster_state\na,v1.34.1,v1.34.1,stale\n";
  expect(await runSkewboard(["check", "-f", "-", "--nodes-only"], { input })).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/^note: /),
  });
});

test("--help has examples, and --version tells the version", async () => {
  for (const command of [[], ["serve"], ["nodes"], ["check"], ["lifecycle", "update"]]) {
    expect(await runSkewboard([...command, "--help"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Examples:"),
    });
  }
  expect((await runSkewboard(["--version"])).stdout).toBe(`${manifest.version}\n`);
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

test("a cluster's text cannot drive a terminal", async () => {
  const escapes = "x\u001b]0;title\u0007\u009b2J\r\u202e";
  const input = asList(
    rawNode(escapes, { os: escapes, kernel: escapes, pool: escapes, kubelet: "v1.30.0" }),
    rawNode("b"),
  );
  for (const args of [
    "nodes --group-by os",
    "nodes -o json",
    "check",
    "check -o json",
    "check -o markdown",
    "check -o html",
    "check -o junit",
  ]) {
    const { stdout, stderr } = await runSkewboard([...args.split(" "), "-f", "-", "--control-plane", "1.34"], {
      input,
    });
    expect(stdout, args).toContain("u001b");
    expect(stdout + stderr, args).not.toMatch(/[^\n\P{Cc}]|\u202e/u);
  }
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
  test(`${signal} stops it, with a watch and an event stream open`, async ({ startCluster, serve }) => {
    const server = await serve(["--kubeconfig", (await startCluster()).kubeconfig]);
    const ended = (await fetch(`${server.url}/api/v1/events`)).text().catch(() => "cut");
    expect(await server.stop(signal)).toBe(0);
    expect(await ended).toBe("cut");
  });
}

test("check prints one command a step, and the scripts when asked", async () => {
  const input = asList(rawNode("a", { kubelet: "v1.34.1-eks-1", labels: { "eks.amazonaws.com/nodegroup": "web" } }));
  const args = "check -f - --control-plane v1.34.1-eks-1 --nodes-only --fill REGION=eu-west-1".split(" ");
  const check = async (...flags) => (await runSkewboard([...args, ...flags], { input })).stdout;
  const plain = await check();
  expect(plain).toContain("aws eks update-cluster-version --name CLUSTER_NAME --region eu-west-1");
  expect(plain).not.toContain("set -eo pipefail");
  expect(await check("--scripts")).toContain("set -eo pipefail");
  expect(await check("-o", "json")).toContain("set -eo pipefail");
  expect(await check("-o", "script")).toMatch(/^#!\/usr\/bin\/env bash\n/);
});
