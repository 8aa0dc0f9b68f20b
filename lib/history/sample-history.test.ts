import { expect, test } from "vitest";
import { sampleFleet } from "@/lib/sources/sample";
import { criteriaOf } from "@/lib/testing/clusters";
import { pastCalled } from "./find-past";
import { sampleHistory } from "./sample-history";

test("each sample's past leads up to its present, as one cluster in two periods", async () => {
  const samples = sampleFleet(37, { play: false });
  const store = await sampleHistory(samples, criteriaOf());
  expect(store.clusters()).toHaveLength(samples.length);
  for (const { name } of samples) {
    expect(pastCalled(store, name).periods()).toMatchObject([{ isUnproven: false }, { isUnproven: false }]);
  }
});
