import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { Fleet } from "@/lib/runtime/fleet";
import { fileSource } from "@/lib/sources/source";
import { assessmentOf, criteriaOf } from "@/lib/testing/clusters";
import { keepContextsConnected } from "./connected-contexts";

const folder = mkdtempSync(path.join(os.tmpdir(), "skewboard-connected-"));
afterAll(() => rmSync(folder, { recursive: true }));

function start(file: string, others = ["a", "b"]) {
  const sourceOf = (name: string) => fileSource(name, assessmentOf());
  const fleet = new Fleet({
    chosen: [sourceOf("home")],
    others: others.map(sourceOf),
    criteria: criteriaOf,
    notices: [],
    signal: new AbortController().signal,
  });
  const notes: string[] = [];
  keepContextsConnected(fleet, path.join(folder, file), (text) => notes.push(text));
  return { fleet, notes, connected: fleet.select([]).map(({ source }) => source.name) };
}

test("a context that failed comes back after a restart, and one that was disconnected or removed does not", async () => {
  const { fleet, notes } = start("kept");
  const [a, b] = fleet.select(["a", "b"]);
  await vi.waitFor(() => expect(start("kept").connected).toEqual(["home", "a", "b"]));
  a.close({ code: "unreachable", message: "Down." });
  b.close();
  await vi.waitFor(() => expect(start("kept").connected).toEqual(["home", "a"]));
  expect(start("kept", ["b"]).connected).toEqual(["home"]);
  expect(notes).toEqual([]);
});

test("a file that cannot be read or written is a note", async () => {
  writeFileSync(path.join(folder, "damaged"), "{");
  expect(start("damaged")).toMatchObject({ connected: ["home"], notes: [expect.stringContaining("it is damaged")] });
  const { fleet, notes } = start("damaged/below");
  fleet.select(["a"]);
  await vi.waitFor(() => expect(notes.at(-1)).toContain("a restart will forget"));
});
