import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parsePage } from "./page";

async function parseInChunks(text, size, bulk = ["images", "managedFields"]) {
  const bytes = Buffer.from(text);
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
    bytes.subarray(i * size, (i + 1) * size),
  );
  const items = [];
  const metadata = await parsePage(Readable.from(chunks), bulk, {
    onMetadata: () => undefined,
    onItem: (item) => items.push(item),
  });
  return metadata && { metadata, items };
}

// Each holds, nested and in strings, the very text at which the parser would like to cut.
const name = fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom('},{"metadata":{', '"items":[', "\\"));
const named = name.map((text) => ({ metadata: { name: text } }));
const item = fc.tuple(named, fc.array(named, { maxLength: 3 })).map(([own, items]) => ({ ...own, items }));
const page = fc.record({ metadata: fc.record({ continue: name }), items: fc.array(item) });
const size = fc.integer({ min: 1, max: 300 });

test("gives what JSON.parse gives, however the page is laid out and cut", () =>
  fc.assert(
    fc.asyncProperty(page, size, async ({ metadata, items }, bytes) => {
      const layouts = [
        JSON.stringify({ kind: "List", metadata, items }),
        JSON.stringify({ items, metadata }),
        JSON.stringify({ decoy: { items }, metadata, items }),
        JSON.stringify({ metadata, items }, null, 2),
      ];
      for (const text of layouts) expect(await parseInChunks(text, bytes)).toEqual({ metadata, items });
    }),
  ));

test("never takes a part of a page for a list", () =>
  fc.assert(
    fc.asyncProperty(page, size, fc.nat(), async (whole, bytes, end) => {
      const text = JSON.stringify(whole);
      expect(await parseInChunks(text.slice(0, end % text.length), bytes)).toBeNull();
    }),
  ));

test("skipping images and managed fields loses nothing else, whatever they hold", () => {
  const text = fc.constantFrom("plain", "]", "}]", '"}],"x":[{"', '"images":[{', "\\");
  const bulk = fc.array(fc.record({ names: fc.array(text, { maxLength: 2 }), manager: text }, { requiredKeys: [] }), {
    maxLength: 3,
  });
  const node = fc.tuple(text, bulk, bulk).map(([own, managedFields, images]) => ({
    metadata: { name: own, managedFields },
    status: { images, conditions: [{ type: own }] },
  }));
  const kept = ({ metadata, status }) => [metadata.name, status.conditions];
  return fc.assert(
    fc.asyncProperty(fc.array(node), size, async (items, bytes) => {
      const parsed = await parseInChunks(JSON.stringify({ metadata: {}, items }), bytes * 10);
      expect(parsed.items.map(kept)).toEqual(items.map(kept));
    }),
    { numRuns: 500 },
  );
});

test.each([
  [[], ["name", "managedFields", "images"]],
  [["managedFields"], ["name", "images"]],
  [["images", "managedFields"], ["name"]],
])("a kind that asks to cut %j keeps %j of every item", async (bulk, kept) => {
  const object = { metadata: { name: "a", managedFields: [{}] }, status: { images: [{}] } };
  for (const bytes of [20, 10_000]) {
    const { items } = await parseInChunks(JSON.stringify({ metadata: {}, items: [object, object] }), bytes, bulk);
    const fields = items.map(({ metadata, status }) =>
      Object.keys({ ...metadata, ...status }).filter((key) => key !== "unread"),
    );
    expect(fields).toEqual([kept, kept]);
  }
});

test("a page that has arrived all at once leaves turns for other work", async () => {
  const items = Array.from({ length: 2000 }, (_, index) => ({ metadata: { name: `n${index}` }, pad: "é".repeat(500) }));
  const seen = [];
  const seenAtNextTurn = new Promise((resolve) => setImmediate(() => resolve(seen.length)));
  async function* body() {
    yield Buffer.from(JSON.stringify({ metadata: {}, items }));
  }
  await parsePage(body(), [], { onMetadata: () => undefined, onItem: (item) => seen.push(item) });
  expect(await seenAtNextTurn).toBeLessThan(300);
  expect(seen).toEqual(items);
});
