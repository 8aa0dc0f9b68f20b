import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readFiles } from "./index";
import { NOW, read, readAll, refusalOf } from "./testing/read";
import { FORMATS, json, list, NODES, ROWS, WIDE } from "./testing/samples";

const utf16 = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");

const SAVINGS = {
  "as it is": (text) => text,
  "with a byte-order mark": (text) => `\ufeff${text}`,
  "with CRLF": (text) => text.replaceAll("\n", "\r\n"),
  "with CR alone": (text) => text.replaceAll("\n", "\r"),
  "without the last line break": (text) => text.trimEnd(),
  "in UTF-16": utf16,
  "in big-endian UTF-16": (text) => utf16(text).swap16(),
  gzipped: (text) => gzipSync(text),
  "in gzipped UTF-16": (text) => gzipSync(utf16(text)),
  "in colour": (text) => text.replace(/[\w.]+/g, "\u001b[1;32m$&\u001b[0m"),
  "with non-breaking spaces": (text) => text.replaceAll(" ", "\u00a0"),
  indented: (text) => text.replace(/^/gm, "    "),
  "after warnings": (text) => `Warning: v1 is odd: see {docs}\nE1225 10:00:00.1 memcache.go:287] "failed"\n${text}`,
  "in a fence, after a prompt": (text) => `Here:\n\`\`\`\n[me@box ~]$ kubectl get nodes\n${text}\`\`\`\nAny idea why?`,
  "in Slack's fences, which touch the text": (text) => `\`\`\`${text.trimEnd()}\`\`\``,
  "in Jira's fences": (text) => `{code:java}\n${text}{code}\nAny idea why?`,
  "in Jira's fences, which touch the text": (text) => `{noformat}${text.trimEnd()}{noformat}\n`,
};

describe.each(Object.entries(FORMATS))("%s", (_, text) => {
  test.each(Object.entries(SAVINGS))("%s", async (_, save) => {
    expect(await read(save(text))).toMatchObject({ rows: ROWS, notices: [] });
  });

  test("does not depend on where the stream's chunks end", async () => {
    expect(await readAll(utf16(text), { chunkSize: 1 })).toEqual(await readAll(text));
  });

  test("can leave a worker thread", async () => {
    const clusters = await readAll(text);
    expect(structuredClone(clusters)).toStrictEqual(clusters);
  });
});

test("counts CRLF as one line break, even across chunks", async () => {
  const { message } = await refusalOf(`${WIDE}web-2 Ready\n`.replaceAll("\n", "\r\n"), { chunkSize: 1 });
  expect(message).toMatch(/^a.txt, line 5: /);
});

test("tells of bytes that are not UTF-8", async () => {
  const { notices } = await read(Buffer.from(`café\n${WIDE}`, "latin1"));
  expect(notices).toEqual([expect.stringMatching(/line 1: some characters are not UTF-8/)]);
});

test.each([
  ["nothing", " \n", /^a.txt: it is empty/],
  ["prose", "\nhello there\n", /^a.txt, line 2: this is not node data/],
  ["a table of pods", "NAME READY STATUS RESTARTS AGE\nweb 1/1 Running 0 5d\n", /not node data/],
  ["rows behind a log's prefix", WIDE.replace(/^/gm, "10:00:00Z "), /line 2: this looks like a node's row, but/],
  ["a spreadsheet", "PK\u0003\u0004\0\0", /not text/],
  ["kubectl's error", "Error from server (Forbidden): nodes is forbidden", /line 1: this is an error from kubectl/],
  ["an empty list", json(list()), /no nodes in a.txt/],
  ["gzip that is cut off", gzipSync(WIDE).subarray(0, 60), /gzip data is cut off/],
  ["gzip that is damaged", Buffer.from([0x1f, 0x8b, 9, 9, 9, 9, 9, 9, 9, 9, 9]), /gzip data is damaged/],
])("refuses %s", async (_, content, message) => {
  expect(await refusalOf(content)).toMatchObject({ status: 400, message: expect.stringMatching(message) });
});

test("refuses a useless file among good ones", async () => {
  expect((await refusalOf([WIDE, "hello"])).message).toMatch(/^b.txt, line 1/);
});

test("names a file that cannot be opened", async () => {
  const inputs = [{ name: "gone.json", stream: createReadStream("/nonexistent/gone.json") }];
  await expect(readFiles(inputs, { now: NOW })).rejects.toThrow(/^gone.json: it cannot be read \(ENOENT/);
});

test("closes the stream of a file that it refuses", async () => {
  const stream = Readable.from(["\0\0\0", "more", "more"].map((text) => Buffer.from(text)));
  await expect(readFiles([{ name: "a", stream }], { now: NOW })).rejects.toThrow("not text");
  expect(stream.destroyed).toBe(true);
});

test("reports progress", async () => {
  const padded = NODES.map((node) => ({ ...node, padding: "x".repeat(900_000) }));
  const stream = Readable.from([Buffer.from(json(list(...padded)))]);
  const progress = [];
  await readFiles([{ name: "a", stream }], { now: NOW, onProgress: (text) => progress.push(text) });
  expect(progress).toEqual(["1 MiB, 1 node", "2 MiB, 2 nodes"]);
});
