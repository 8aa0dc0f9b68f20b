import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { tempFile } from "@/lib/testing/fake-api-server";
import { refusalProblem } from "../http/problems";
import { Login } from "./login";

beforeEach(() => vi.useFakeTimers({ toFake: ["Date"], now: Date.parse("2026-12-25T12:00:00Z") }));
afterEach(() => vi.useRealTimers());

function loginAs(user, timeoutMs = 20_000) {
  const context = { name: "test", cluster: { server: "https://127.0.0.1:1" }, user };
  return new Login(() => context, { env: { PATH: process.env.PATH }, timeoutMs });
}

/** Each run of the plugin logs its process id. */
function pluginLogin(script, user = {}) {
  const log = tempFile("runs", "");
  const exec = { command: "sh", args: ["-c", `echo $$ >> "$0"; ${script}`, log], env: [] };
  return { login: loginAs({ exec, ...user }), runs: () => readFileSync(log, "utf8").split("\n").slice(0, -1) };
}

async function authorizationAfter(seconds, login) {
  vi.advanceTimersByTime(seconds * 1000);
  return (await login.access(undefined)).options.headers.Authorization;
}

test("a tokenFile is read again each minute", async () => {
  const tokenFile = tempFile("token", "old");
  const login = loginAs({ tokenFile });
  await login.access(undefined);
  writeFileSync(tokenFile, "new");
  expect(await authorizationAfter(59, login)).toBe("Bearer old");
  expect(await authorizationAfter(1, login)).toBe("Bearer new");
});

test("connections are kept until the credentials or the authority change", async () => {
  const [tokenFile, authority] = [tempFile("token", "old"), tempFile("ca", "old")];
  const cluster = { server: "https://127.0.0.1:1", "certificate-authority": authority };
  const login = new Login(() => ({ name: "test", cluster, user: { tokenFile } }), { env: {}, timeoutMs: 1000 });
  const agents = [];
  for (const changed of [null, null, tokenFile, null, authority]) {
    if (changed) writeFileSync(changed, "new");
    vi.advanceTimersByTime(60_000);
    agents.push((await login.access(undefined)).options.agent);
  }
  expect(agents.map((agent) => agents.indexOf(agent))).toEqual([0, 0, 2, 2, 4]);
});

test("a plugin's token is kept until just before it expires", async () => {
  const { login, runs } = pluginLogin(`echo '{"status":{"token":"t","expirationTimestamp":"2026-12-25T12:15:00Z"}}'`);
  await authorizationAfter(0, login);
  await authorizationAfter(880, login);
  expect(runs()).toHaveLength(1);
  await authorizationAfter(15, login);
  expect(runs()).toHaveLength(2);
});

test("a plugin does not run where the kubeconfig has a token", async () => {
  const { login, runs } = pluginLogin("exit 1", { token: "own" });
  expect(await authorizationAfter(0, login)).toBe("Bearer own");
  expect(runs()).toEqual([]);
});

test("a failing plugin rests for longer each time", async () => {
  const { login, runs } = pluginLogin("exit 1");
  const counts = [];
  for (const seconds of [0, 29, 1, 59, 1]) {
    await expect(authorizationAfter(seconds, login)).rejects.toMatchObject({ code: "plugin-failed" });
    counts.push(runs().length);
  }
  expect(counts).toEqual([1, 1, 2, 2, 3]);
});

test("a plugin is killed once nobody waits for it", async () => {
  const { login, runs } = pluginLogin("exec sleep 600");
  const [first, second] = [new AbortController(), new AbortController()];
  const waits = [first, second].map(({ signal }) => login.access(signal).catch((reason) => reason));
  await vi.waitFor(() => expect(runs()).toHaveLength(1), 10_000);
  const probe = () => process.kill(Number(runs()[0]), 0);

  first.abort("first");
  expect(await waits[0]).toBe("first");
  expect(probe()).toBe(true);
  second.abort("second");
  await vi.waitFor(() => expect(probe).toThrow("ESRCH"), 10_000);
});

test("a plugin that runs out of time is ended with the processes that it started", async () => {
  const pidFile = tempFile("child", "");
  const exec = { command: "sh", args: ["-c", 'sleep 30 & echo $! > "$0"; wait', pidFile], env: [] };
  await expect(loginAs({ exec }, 500).access(undefined)).rejects.toMatchObject({ code: "plugin-timeout" });
  const child = Number.parseInt(readFileSync(pidFile, "utf8"), 10);
  // Where nothing reaps orphans, as in a container, an ended one stays listed as a zombie.
  const state = () => spawnSync("ps", ["-o", "stat=", "-p", String(child)], { encoding: "utf8" }).stdout.trim();
  expect(child).toBeGreaterThan(1);
  await vi.waitFor(() => expect(state()).toMatch(/^(Z.*)?$/), 10_000);
});

test("a token that the server repeats is struck out", async () => {
  const { secrets } = await loginAs({ token: "secret" }).access(undefined);
  const { message } = refusalProblem(500, { kind: "Status", message: "Bearer secret failed" }, "list nodes", secrets);
  expect(message).toContain("Bearer [hidden] failed");
});

test("no more than 16 plugins run at once", async () => {
  const log = tempFile("runs", "");
  const script = `echo + >> "$0"; sleep 0.2; echo - >> "$0"; echo '{"status":{"token":"t"}}'`;
  const exec = { command: "sh", args: ["-c", script, log], env: [] };
  await Promise.all(Array.from({ length: 40 }, () => loginAs({ exec }).access(undefined)));
  let running = 0;
  const counts = readFileSync(log, "utf8")
    .match(/[+-]/g)
    .map((sign) => (sign === "+" ? ++running : --running));
  expect(counts).toHaveLength(80);
  expect(Math.max(...counts)).toBeLessThanOrEqual(16);
});
