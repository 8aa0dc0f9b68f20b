import { gzipSync } from "node:zlib";
import { beforeEach, describe, expect, test } from "vitest";
import { answer, listOf, startFakeApiServer } from "@/lib/testing/fake-api-server";
import { rawNode } from "@/lib/testing/objects";

let fake: Awaited<ReturnType<typeof startFakeApiServer>>;
beforeEach(async () => {
  fake = await startFakeApiServer();
});

const read = (options = {}) => fake.source(options).read(() => undefined);
const readWorkloads = async () =>
  (await fake.source().readKinds(["budgets", "deprecatedApis"], () => undefined)).evidence;
const names = async () => (await read()).capture.evidence.nodes.items.map(({ name }) => name);
const page = (name, token = undefined) => listOf(name ? [rawNode(name)] : [], { continue: token });
const gzipped = (bytes) => (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(bytes);

describe("paging", () => {
  test("asks for the next page before the last has ended", async () => {
    const text = JSON.stringify(page("a", "t1"));
    let finishFirst = () => undefined;
    const first = (response) => {
      response.write(text.slice(0, -20));
      finishFirst = () => response.end(text.slice(-20));
    };
    fake.next("list nodes", first, (response) => answer(page("b"))(response).on("finish", finishFirst));
    expect(await names()).toEqual(["a", "b"]);
  });

  test("goes on past an empty page, and past a token that follows the items", async () => {
    const late = { items: [rawNode("a")], metadata: { continue: "t2" } };
    fake.next("list nodes", answer(page(null, "t1")), answer(late), answer(page("b")));
    expect(await names()).toEqual(["a", "b"]);
    expect(fake.requests("list nodes").map((request) => request.continue)).toEqual([undefined, "t1", "t2"]);
  });

  test("starts again when its token has expired", async () => {
    fake.next("list nodes", answer(page("gone", "t1")), answer({ metadata: { continue: "inconsistent" } }, 410));
    expect(await names()).toEqual(["a", "b"]);
    expect(fake.requests("list nodes").map((request) => request.continue)).toEqual([undefined, "t1", undefined]);
  });

  test("gives no nodes at all when a later page fails", async () => {
    fake.next("list nodes", answer(page("a", "t1")), answer({ kind: "Status", message: "etcd is down" }, 500));
    const error = { code: "server-error", message: expect.stringContaining("etcd is down") };
    expect(await read()).toMatchObject({ state: "error", capture: null, error });
  });
});

test("asks for gzip, and unpacks it", async () => {
  fake.next("list nodes", gzipped(gzipSync(JSON.stringify(page("z")))));
  expect(await names()).toEqual(["z"]);
  expect(fake.requests("list nodes")[0].headers["accept-encoding"]).toBe("gzip");
});

test("keeps the server's path, and sends no credential over plain HTTP", async () => {
  await read({ cluster: { server: `${fake.url}/k8s/clusters/c-1/` }, user: { token: "secret" } });
  const [request] = fake.requests("list nodes");
  expect(request.path).toBe("/k8s/clusters/c-1/api/v1/nodes");
  expect(request.headers).not.toHaveProperty("authorization");
});

test("retries when told to, but not for ever", async () => {
  const busy = answer("Too many requests", 429, { "retry-after": "0" });
  fake.next("list nodes", busy, busy);
  expect(await names()).toEqual(["a", "b"]);
  fake.always["list nodes"] = busy;
  expect((await read()).error.code).toBe("throttled");
});

test.each([
  ["a sign-in page", answer("<html>secret</html>"), "bad-response"],
  ["JSON that is no list", answer({ metadata: {}, token: "secret" }), "bad-response"],
  ["a list that holds null", answer(listOf([null])), "bad-response"],
  ["a redirect", answer("", 302, { location: "/login?secret" }), "bad-response"],
  ["a gateway's error page", answer("Authorization: secret", 502), "server-error"],
  ["half a gzip stream", gzipped(gzipSync(JSON.stringify(page("a"))).subarray(0, 60)), "bad-response"],
  ["a connection cut mid-page", (response) => response.write('{"items":[', () => response.destroy()), "unreachable"],
])("%s is an error, not an empty cluster, and is not quoted", async (_what, handler, code) => {
  fake.always["list nodes"] = handler;
  const { capture, error } = await read();
  expect({ capture, code: error.code }).toEqual({ capture: null, code });
  expect(JSON.stringify(error)).not.toContain("secret");
});

describe("workloads", () => {
  test("budgets come from v1beta1 on an old server, where an empty selector matches nothing", async () => {
    const budget = { metadata: { name: "old" }, spec: { selector: {} } };
    fake.next("list poddisruptionbudgets", answer("", 404), answer(listOf([budget])));
    expect((await readWorkloads()).budgets.items).toMatchObject([{ name: "old", selector: null }]);
    expect(fake.requests("list poddisruptionbudgets")[1].path).toContain("policy/v1beta1");
  });

  test("a deprecated API counts once, with or without a planned removal", async () => {
    const series = (labels) => `apiserver_requested_deprecated_apis{${labels}} 1\n`;
    const cronJobs = 'group="batch",removed_release="1.25",resource="cronjobs",version="v1beta1"';
    const endpoints = 'group="",removed_release="",resource="endpoints",subresource="",version="v1"';
    fake.next("metrics", answer([cronJobs, `subresource="status",${cronJobs}`, endpoints].map(series).join("")));
    expect((await readWorkloads()).deprecatedApis.items).toEqual([
      { group: "batch", version: "v1beta1", resource: "cronjobs", removedRelease: "1.25" },
      { group: "", version: "v1", resource: "endpoints", removedRelease: null },
    ]);
  });

  test("another program's metrics are no evidence", async () => {
    fake.next("metrics", answer("gateway_requests_total 7\n"));
    expect((await readWorkloads()).deprecatedApis).toMatchObject({ state: "missing", cause: "failed" });
  });
});

describe("an answer that would never end", () => {
  const endless = (status) => (response) => response.writeHead(status).write("x".repeat(2 ** 21));

  test("is refused as an error", async () => {
    fake.always["list nodes"] = endless(500);
    expect((await read()).error.message).toContain("is an error that is larger than 1 MiB");
  });

  test("is refused as the version", async () => {
    fake.always.version = endless(200);
    expect((await read()).capture.evidence.server.reason).toContain("is larger than 1 MiB");
  });

  test("is refused as pages that go round", async () => {
    fake.always["list nodes"] = answer(page("a", "again"));
    expect((await read()).error.message).toContain("leads back to a page that was read already");
  });

  test("is refused as pages that never repeat", async () => {
    let pages = 0;
    fake.always["list nodes"] = (response) => answer(page(null, `t${pages++}`))(response);
    expect((await read()).error.message).toContain("has more than 2,000 pages");
  });

  test("is refused as one item", async () => {
    fake.always["list nodes"] = (response) => response.write(`{"items":[{"x":"${"x".repeat(2 ** 26)}`);
    expect((await read()).error.message).toContain("held an item that is larger than 64 MiB");
  });

  test("is refused as a line of metrics", async () => {
    fake.always.metrics = (response) => response.write("x".repeat(17 * 2 ** 20));
    expect((await readWorkloads()).deprecatedApis.reason).toContain("held a line that is larger than 16 MiB");
  });

  test.each([
    ["before its headers", () => undefined],
    ["in its body", (response) => response.write("{")],
    ["in an error's body", (response) => response.writeHead(500).write("{")],
  ])("is given up when it hangs %s", async (_where, hang) => {
    fake.always = { "list nodes": hang, version: hang, metrics: hang };
    const source = fake.source({ requestTimeoutMs: 100 });
    expect((await source.read(() => undefined)).error.code).toBe("timeout");
    const { evidence } = await source.readKinds(["server", "deprecatedApis"], () => undefined);
    const timedOut = { reason: expect.stringContaining("did not answer") };
    expect(evidence).toMatchObject({ server: timedOut, deprecatedApis: timedOut });
  });
});

test("a null among the items is named as the server's fault", async () => {
  fake.next("list nodes", answer(listOf([null])));
  expect((await read()).error.code).toBe("bad-response");
});

test("a new connection that is reset gets one more try, as with kubectl", async () => {
  const reset = (response) => response.socket.resetAndDestroy();
  fake.next("list nodes", reset);
  expect(await names()).toEqual(["a", "b"]);
  fake.always["list nodes"] = reset;
  expect((await read()).state).toBe("error");
});
