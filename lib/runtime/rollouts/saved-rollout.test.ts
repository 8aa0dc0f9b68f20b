import { expect, test } from "vitest";
import { beforeAndAfter } from "@/lib/core/diff/before-and-after";
import { rollStandingsOf } from "@/lib/core/rollout/roll";
import { clusterFor } from "@/lib/testing/clusters";
import { savedRolloutSchema } from "./saved-rollout";

const STORED_BY_0_2 = {
  aim: { minor: 34, patch: null, build: null },
  baseline: {
    takenAt: "2026-12-20T08:00:00.000Z",
    controlPlane: ["v1.33.5"],
    pools: [
      {
        name: "web",
        nodes: 3,
        elastic: false,
        kubelets: [
          ["v1.32.9", 1],
          ["v1.33.5", 2],
        ],
      },
    ],
    nodesLack: null,
    kubeProxy: ["v1.32.9", "v1.33.5"],
    addons: [{ name: "coredns", version: "1.12.0" }],
    workloads: [{ kind: "StatefulSet", name: "shop/db", ready: 2, pods: 3 }],
    podsLack: null,
  },
  accepted: [{ subject: "shop/old", target: "1.34" }],
};

test("what version 0.2 stored opens whole, and again once it is stored anew", () => {
  const saved = savedRolloutSchema.parse(STORED_BY_0_2);
  expect(saved).toMatchObject({ aim: { minor: 34 }, baseline: { at: "2026-12-20T08:00:00.000Z" } });
  expect(saved.accepted).toEqual([{ subject: "shop/old", target: "1.34", remaining: 0 }]);
  expect(beforeAndAfter(null, saved.baseline, []).map(({ after }) => after)).toEqual([
    "v1.33.5",
    "v1.32.9, v1.33.5",
    "1 node on v1.32.9 and 2 nodes on v1.33.5",
    "1.12.0",
    "2 of 3 pods ready, in 1 workload",
  ]);
  expect(savedRolloutSchema.parse(JSON.parse(JSON.stringify(saved)))).toEqual(saved);
});

test("such a baseline names no node, so it proves no roll", () => {
  const { baseline } = savedRolloutSchema.parse(STORED_BY_0_2);
  expect([...rollStandingsOf(clusterFor(), baseline, ["all"]).values()]).toEqual(["unknown", "unknown"]);
});
