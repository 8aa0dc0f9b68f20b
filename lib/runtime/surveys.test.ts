import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { withAddons } from "@/lib/testing/addons";
import { captureFor, criteriaOf, NOW } from "@/lib/testing/clusters";
import { ClusterStore } from "./cluster-store";
import { isBeingSurveyed, refreshSurvey } from "./surveys";

const capture = captureFor(withAddons(34, "cilium/cilium:v1.19.2"));

function clusterThatReads(readKinds, state = "ready") {
  const reading = { state, capture: state === "ready" ? capture : null, observedAt: NOW, error: null };
  const source = { name: "prod", kind: "live", follow: () => () => reading, readKinds };
  const cluster = new ClusterStore(source, criteriaOf, () => undefined);
  cluster.open(new AbortController().signal);
  onTestFinished(() => cluster.close());
  return cluster;
}

test("four clusters are read at a time, and one that is still connecting holds no turn", async () => {
  let [now, most] = [0, 0];
  const readKinds = async () => {
    most = Math.max(most, ++now);
    await nextTurn();
    now--;
    return capture;
  };
  const connecting = Array.from({ length: 4 }, () => clusterThatReads(readKinds, "loading"));
  const clusters = Array.from({ length: 20 }, () => clusterThatReads(readKinds));
  for (const cluster of connecting) void refreshSurvey(cluster, 1000);
  await Promise.all(clusters.map((cluster) => refreshSurvey(cluster, 1000)));
  expect(most).toBe(4);
  expect(clusters.map(({ survey }) => survey?.items.length)).toEqual(clusters.map(() => 1));
  expect([connecting, clusters].map((group) => group.filter(isBeingSurveyed).length)).toEqual([4, 0]);
});

test("a read is shared while it is fresh, and made again on request", async () => {
  const readKinds = vi.fn(async () => capture);
  const cluster = clusterThatReads(readKinds);
  await Promise.all([refreshSurvey(cluster, 60_000), refreshSurvey(cluster, 60_000)]);
  await refreshSurvey(cluster, 60_000);
  expect(readKinds).toHaveBeenCalledTimes(1);
  await refreshSurvey(cluster, 0);
  expect(readKinds).toHaveBeenCalledTimes(2);
});
