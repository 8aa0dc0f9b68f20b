import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { splitUpload } from "./split-upload";

test("gives each file back, however the body arrives", () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.string(), { minLength: 1 }), fc.integer({ min: 1, max: 20 }), async (files, size) => {
      const chunks = files.join("").match(new RegExp(`.{1,${size}}`, "g")) ?? [];
      const body = Readable.from(chunks.map((chunk) => Buffer.from(chunk)));
      const read = [];
      for (const { stream } of await splitUpload(body, {
        parts: files.map(({ length }) => ({ name: "f", bytes: length })),
      }))
        read.push(await text(stream));
      expect(read).toEqual(files);
    }),
  ));

test("a manifest names the files, and one that is left unread costs the next nothing", async () => {
  const manifest = JSON.stringify([
    { name: "f/a", folder: "f", bytes: 3 },
    { name: "b", bytes: 2 },
  ]);
  const body = Readable.from([Buffer.from(`${manifest}aaabb`)]);
  const [a, b] = await splitUpload(body, { parts: [], manifest: manifest.length });
  expect([a.folder, b.name, await text(b.stream)]).toEqual(["f", "b", "bb"]);
});

test.each(["[", "{}", '[{"name":"a"}]', '[{"name":"a","folder":"f","bytes":1}]'])(
  "refuses the manifest %s",
  (manifest) =>
    expect(
      splitUpload(Readable.from([Buffer.from(manifest)]), { parts: [], manifest: manifest.length }),
    ).rejects.toThrow("manifest: "),
);
