import { cpSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { kubeconfigOf, tempFile } from "@/lib/testing/fake-api-server";
import { findConfig } from "./find";

const configFile = (name, token = "t") =>
  tempFile("config", kubeconfigOf(name, { server: "https://a.invalid" }, { token }));

test("the flag outranks KUBECONFIG, which outranks the home file, which outranks the service account", () => {
  const serviceAccountDir = path.dirname(tempFile("token", "t"));
  const HOME = path.dirname(tempFile("empty", ""));
  const current = (env, flag = undefined) =>
    findConfig({ path: flag, env: { HOME, ...env }, serviceAccountDir })?.currentContext;
  const inPod = { KUBERNETES_SERVICE_HOST: "127.0.0.1" };

  expect(current({})).toBeUndefined();
  expect(current(inPod)).toBe("in-cluster");
  expect(current({ ...inPod, SKEWBOARD_CLUSTER_NAME: "prod" })).toBe("prod");
  cpSync(configFile("home"), path.join(HOME, ".kube", "config"));
  expect(current(inPod)).toBe("home");
  expect(current({ KUBECONFIG: path.join(HOME, "absent") })).toBeUndefined();
  expect(current({ KUBECONFIG: configFile("listed") })).toBe("listed");
  expect(current({ KUBECONFIG: configFile("listed") }, configFile("flag"))).toBe("flag");
});

test("merges files: the first of each name counts, and paths start at their own file", () => {
  const first = tempFile(
    "first",
    "current-context: ''\ncontexts:\n- {name: 2024, context: {cluster: b, user: u}}\nusers: null",
  );
  const second = tempFile("second", "users:\n- name: u\n  user: {tokenFile: token, exec: null}");
  const KUBECONFIG = [first, second, configFile("b"), configFile("2024")].join(path.delimiter);
  const config = findConfig({ env: { KUBECONFIG } });
  expect(config).toMatchObject({ currentContext: "b", contexts: ["2024", "b"] });
  expect(config.resolve("2024").user).toEqual({ tokenFile: path.join(path.dirname(second), "token") });
  expect(() => config.resolve("c")).toThrow(expect.objectContaining({ code: "unknown-context" }));
});

test("parses the file again only once it has changed, however many logins ask", () => {
  const file = configFile("a", "old");
  const config = findConfig({ path: file, env: {} });
  const { user } = config.resolve("a");
  expect(config.resolve("a").user).toBe(user);
  cpSync(configFile("a", "newer"), file);
  const { user: renewed } = config.resolve("a");
  expect(renewed.token).toBe("newer");
  expect(config.resolve("a").user).toBe(renewed);
});

test("takes a new login from the file, but never a new server or a broken file", () => {
  const file = configFile("a", "old");
  const config = findConfig({ path: file, env: {} });
  const tokenAfter = (content) => {
    writeFileSync(file, content);
    return config.resolve("a").user.token;
  };
  const pointingAt = (server) => JSON.stringify(kubeconfigOf("a", { server }, { token: "new" }));
  expect(tokenAfter(pointingAt("https://a.invalid"))).toBe("new");
  expect(tokenAfter(pointingAt("https://b.invalid"))).toBe("old");
  expect(tokenAfter("users: [")).toBe("old");
});

test.each([
  ["users:\n- user:\n    token: secret: [\n", /is not valid YAML at line 3\.$/],
  ["users:\n- user:\n    token: *secret\n", /is not valid YAML at line 3\.$/],
  ["users:\n- user:\n    token: !secret x\n", /is not valid YAML at line \d\.$/],
  ["users: &secret [*secret]\n", /is not valid YAML\.$/],
  ["users:\n- user:\n    token: [secret]\n", /has a bad value at users\.0\.user\.token\.$/],
  ["secret", /is not a kubeconfig\.$/],
  ["", /has no contexts\.$/],
])("says what is wrong with %j without quoting it", (content, message) => {
  const find = () => findConfig({ path: tempFile("config", content), env: {} });
  expect(find).toThrow(message);
  expect(find).not.toThrow("secret");
});

const clusterWith = (fields, save = (text) => text) => {
  const file = tempFile("config", "");
  const text = `shared: &shared {server: "https://a.invalid"}
contexts: [{name: a, context: {cluster: a}}]
clusters:
- name: a
  cluster: {<<: *shared, ${fields}}
`;
  writeFileSync(file, save(text));
  return findConfig({ path: file, env: {} }).resolve("a").cluster;
};

test("merges keys, takes the last of two equal ones, and leaves dates and the word no as text", () => {
  expect(clusterWith("proxy-url: first, proxy-url: no, tls-server-name: 2026-01-05")).toEqual({
    server: "https://a.invalid",
    "proxy-url": "no",
    "tls-server-name": "2026-01-05",
  });
});

test.each([
  ...["true", "True", "yes", "Yes", "y", "ON"].map((word) => [word, true]),
  ...["false", "no", "NO", "n", "off"].map((word) => [word, false]),
])("insecure-skip-tls-verify: %s is %s", (word, value) => {
  expect(clusterWith(`insecure-skip-tls-verify: ${word}`)["insecure-skip-tls-verify"]).toBe(value);
});

test("any other word does not turn verification off", () => {
  expect(() => clusterWith("insecure-skip-tls-verify: never")).toThrow("bad value at clusters.0.cluster.insecure");
});

test("reads a kubeconfig that PowerShell saved as UTF-16", () => {
  expect(clusterWith("", (text) => Buffer.from(`\ufeff${text}`, "utf16le"))).toEqual({ server: "https://a.invalid" });
});

test("a flag that names no file is an error", () => {
  expect(() => findConfig({ path: "/nonexistent/config", env: {} })).toThrow("does not exist");
});
