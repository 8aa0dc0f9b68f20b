import { expect, test } from "vitest";
import { sampleFleet } from "@/lib/sources/sample";
import { criteriaOf } from "@/lib/testing/clusters";
import { sampleHistory } from "./sample-history";

test("each sample's past leads up to its present, as one cluster with one gap", async () => {
  const samples = sampleFleet(37, { play: false });
  const store = await sampleHistory(samples, criteriaOf());
  for (const { name } of samples) expect(store.watchesOf(name).map(({ afresh }) => afresh)).toEqual([false, false]);
});
