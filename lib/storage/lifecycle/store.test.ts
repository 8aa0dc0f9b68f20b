import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { kubernetesSupport, newestMinor } from "@/lib/core/model/support";
import { BUNDLED_LIFECYCLE } from "@/lib/core/platforms/bundled-dates";
import { platformWithId } from "@/lib/testing/records";
import { lifecyclePath, loadLifecycle } from "./store";

// Every later release must open this file. Never edit it: add one for each new format.
const FORMAT_1 = `{
  "format": 1,
  "asOf": "2099-01-05",
  "products": {
    "kubernetes": [
      { "cycle": "1.99", "released": "2098-12-16", "end": "2100-02-28", "extendedEnd": null }
    ],
    "amazon-eks": [
      { "cycle": "1.36", "released": null, "end": "2027-09-09", "extendedEnd": "2028-09-09" },
      { "cycle": "1.35", "released": null, "end": null, "extendedEnd": null }
    ]
  }
}`;

let dir: string;
beforeEach(() => {
  dir = mkdtempSync(path.join(os.tmpdir(), "skewboard-data-"));
});
afterEach(() => rmSync(dir, { recursive: true }));

function load(content?: string | Buffer) {
  if (content !== undefined) writeFileSync(path.join(dir, "lifecycle.json"), content);
  return loadLifecycle({ SKEWBOARD_DATA_DIR: dir });
}

test("with no file, the bundled dates are used in silence", async () => {
  expect(await load()).toEqual({ lifecycle: BUNDLED_LIFECYCLE, notices: [] });
});

test.each(["utf8", "utf16le"] as const)("a file that Windows saved in %s is read", async (encoding) => {
  expect(await load(Buffer.from(`\ufeff${FORMAT_1}`, encoding))).toEqual(await load(FORMAT_1));
});

test("a format 1 file wins where it has a date, and the bundled dates fill the rest", async () => {
  const { lifecycle, notices } = await load(FORMAT_1);
  expect(notices).toEqual([]);
  expect(lifecycle.asOf).toBe("2099-01-05");
  expect(newestMinor(lifecycle)).toBe(99);
  expect(kubernetesSupport(lifecycle, platformWithId("eks"), 36).release?.end).toBe("2027-09-09");
  expect(kubernetesSupport(lifecycle, platformWithId("eks"), 35).release?.end).toBe("2027-03-27");
  expect(lifecycle.products.ubuntu).toEqual(BUNDLED_LIFECYCLE.products.ubuntu);
});

test("a file older than the bundled dates is passed over", async () => {
  expect(await load(FORMAT_1.replace("2099-01-05", "2020-01-05"))).toEqual({
    lifecycle: BUNDLED_LIFECYCLE,
    notices: [],
  });
});

test.each([
  ["empty", "", "is damaged"],
  ["cut short", FORMAT_1.slice(0, 120), "is damaged"],
  ["null", "null", "is damaged"],
  ["wrong in a date", FORMAT_1.replace("2027-09-09", "soon"), "is damaged"],
  ["of a later format", '{ "format": 2, "calendars": [] }', "a later Skewboard"],
])("a file that is %s gives a notice and the bundled dates", async (_, content, notice) => {
  expect(await load(content)).toEqual({ lifecycle: BUNDLED_LIFECYCLE, notices: [expect.stringContaining(notice)] });
});

test("so does one that cannot be read", async () => {
  mkdirSync(path.join(dir, "lifecycle.json"));
  expect((await load()).notices).toEqual([expect.stringContaining("cannot be read (EISDIR)")]);
});

test.each([
  ["linux", { SKEWBOARD_DATA_DIR: "/data", XDG_DATA_HOME: "/xdg" }, "/data"],
  ["linux", { XDG_DATA_HOME: "/xdg" }, "/xdg/skewboard"],
  ["linux", { XDG_DATA_HOME: "relative" }, "/home/ada/.local/share/skewboard"],
  ["darwin", {}, "/home/ada/Library/Application Support/skewboard"],
  ["win32", { LOCALAPPDATA: "/local" }, "/local/skewboard"],
] as const)("on %s with %o the file is in %s", (platform, env, folder) => {
  expect(lifecyclePath({ HOME: "/home/ada", ...env }, platform)).toBe(path.resolve(folder, "lifecycle.json"));
});

test("a file with endoflife.date's wrong date for GKE 1.34 does not undo the bundled correction", async () => {
  const wrong = { cycle: "1.34", released: null, end: "2026-10-01", extendedEnd: null };
  const file = { format: 1, asOf: "2099-01-05", products: { "google-kubernetes-engine": [wrong] } };
  const { lifecycle } = await load(JSON.stringify(file));
  expect(lifecycle.asOf).toBe("2099-01-05");
  expect(kubernetesSupport(lifecycle, platformWithId("gke"), 34).release?.end).toBe("2027-01-25");
});
