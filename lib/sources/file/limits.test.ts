import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readFiles } from "./index";
import { MIB } from "./limits";
import { NOW, read, refusalOf } from "./testing/read";
import { json, list, NODES, ROWS, WIDE, yaml } from "./testing/samples";

const overLimit = (text) => ({ status: 413, message: expect.stringContaining(text) });

test("refuses a gzip bomb before parsing it", async () => {
  const member = gzipSync(Buffer.alloc(MIB));
  expect(await refusalOf(Buffer.concat(Array(257).fill(member)))).toMatchObject(overLimit("limit of 256 MiB"));
});

test("stops reading a stream that never ends", async () => {
  const chunk = Buffer.from(`${" ".repeat(MIB - 1)}\n`);
  async function* endless() {
    for (;;) yield chunk;
  }
  const reading = readFiles([{ name: "a", stream: endless() }], { now: NOW });
  await expect(reading).rejects.toMatchObject(overLimit("limit of 256 MiB"));
});

test.each([
  ["JSON", json],
  ["YAML", yaml],
])("reads %s nested 100 deep, and no deeper", async (_, write) => {
  // The list, its items and the node are three levels.
  const nested = (depth) => list({ ...NODES[0], deep: JSON.parse(`${"[".repeat(depth - 3)}${"]".repeat(depth - 3)}`) });
  expect((await read(write(nested(100)))).rows).toEqual([ROWS[0]]);
  expect(await refusalOf(write(nested(101)))).toMatchObject(overLimit("limit of 100 levels"));
});

test.each([
  ["JSON", "[".repeat(100_000)],
  ["YAML", `items: ${"[".repeat(100_000)}`],
  [
    "YAML that holds itself",
    `kind: Node\nmetadata: &self\n  again: *self\n# ${"x".repeat(50)}\n  pad: ${"x".repeat(50)}`,
  ],
])("refuses endless nesting in %s", async (_, text) => {
  expect(await refusalOf(text)).toMatchObject(overLimit("limit of 100 levels"));
});

test("refuses runaway aliases", async () => {
  const levels = Array.from({ length: 30 }, (_, i) => `l${i + 1}: &l${i + 1} [${Array(9).fill(`*l${i}`)}]`);
  const bomb = ["kind: List", "l0: &l0 [x]", ...levels, "items: *l30"].join("\n");
  expect(await refusalOf(bomb)).toMatchObject(overLimit("limit of 20 times"));
});

test("refuses one object that is larger than any the API server stores", async () => {
  const text = JSON.stringify({ ...NODES[0], padding: "x".repeat(32 * MIB) });
  expect(await refusalOf(text)).toMatchObject(overLimit("limit of 32 MiB"));
});

test.each(["{},", "10,"])("refuses a node that holds 30 MiB of %s before parsing it", async (value) => {
  const text = `{"x":[${value.repeat(10 * MIB)}{}],${JSON.stringify(NODES[0]).slice(1)}`;
  expect(await refusalOf(gzipSync(text))).toMatchObject(overLimit("more values than the limit of 2,000,000"));
});

test("refuses a line that is longer than any object", async () => {
  expect(await refusalOf("x".repeat(33 * MIB))).toMatchObject(overLimit("line is longer than the limit of 32 MiB"));
});

test("reads compact JSON that is longer than that, and counts it as one line", async () => {
  const padded = NODES.map((node) => ({ padding: Array(12).fill('a,"\\,'.repeat(MIB / 7)), ...node }));
  const text = JSON.stringify(list(...padded));
  expect(text.length).toBeGreaterThan(33 * MIB);
  expect((await read(text)).rows).toEqual(ROWS);
  expect((await refusalOf(`${text}\n{"kind":`)).message).toContain("starts on line 2");
});

test("reads a gzip that is too large to hold, and notices if it is cut off", async () => {
  const packed = gzipSync(`${`${" ".repeat(MIB)}\n`.repeat(17)}${WIDE}`, { level: 0 });
  expect((await read(packed)).rows).toEqual(ROWS);
  expect((await refusalOf(packed.subarray(0, -4))).message).toContain("gzip data is cut off");
});

test("refuses more nodes than any fleet has", async () => {
  const rows = Array.from({ length: 100_001 }, (_, i) => `n${i} Ready <none> 1d v1.33.5\n`);
  expect(await refusalOf(rows.join(""))).toMatchObject(overLimit("limit of 100,000"));
});

// A pattern that backtracks would take minutes over any of these.
test.each([" ", "a", "a ", "1.", "`", "> ", '"', "\u001b[;#", ";#", "Name: ", "- ", "v1.1", "x=", "A"])(
  "gets past a very long line of %j",
  async (piece) => {
    const line = piece.repeat(2_000_000 / piece.length);
    expect((await read(`\u001b${line}!\n${WIDE}${line}!\n`)).rows).toEqual(ROWS);
  },
);
