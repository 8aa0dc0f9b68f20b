import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { HOUR_MS, MINUTE_MS } from "@/lib/core/common/durations";
import { HistoryStore } from "@/lib/history/database/store";
import { assessmentOf, captureFor, criteriaOf } from "@/lib/testing/clusters";
import { freshHistoryFile } from "@/lib/testing/history";
import { fixedNode } from "@/lib/testing/rollouts";
import { rollPacesOfEach } from "./roll-paces";

const afterPatching = (count) => ({
  nodes: [0, 1].map((index) => fixedNode(`n${index}`, "web", index < count ? { kernel: "6.8.0-117-generic" } : {})),
});
const paces = () => rollPacesOfEach([{ assessment: assessmentOf(afterPatching(2)) }], criteriaOf());

function ownHistoryFile() {
  const file = freshHistoryFile();
  vi.stubEnv("SKEWBOARD_DATA_DIR", path.dirname(file));
  return file;
}

afterEach(() => vi.unstubAllEnvs());

test("check finds the roll that a server recorded", async () => {
  const store = await HistoryStore.forWriting(ownHistoryFile());
  const at = Date.now() - HOUR_MS;
  const recording = store.begin({ name: "prod", capture: captureFor(afterPatching(0)), at });
  for (const count of [1, 2]) recording.record(captureFor(afterPatching(count)), at + count * 5 * MINUTE_MS);
  store.close();
  expect(await paces()).toMatchObject([[{ pool: "web", secondsPerNode: 300 }]]);
});

test("check does not migrate an older database", async () => {
  const [old, file] = ["lib/history/database/fixtures/version-1.sqlite", ownHistoryFile()];
  mkdirSync(path.dirname(file));
  copyFileSync(old, file);
  expect(await paces()).toEqual([[]]);
  expect(readFileSync(file).equals(readFileSync(old))).toBe(true);
});
