import { expect, test } from "vitest";
import { assess } from "@/lib/core/assess/assessment";
import { readinessOf } from "@/lib/core/assess/readiness";
import { SKEW_STATES } from "@/lib/core/model/skew";
import { criteriaOf } from "@/lib/testing/clusters";
import { sampleFleet } from ".";
import { ROLLOUT_STEPS, sampleEks } from "./eks";
import { sampleNode } from "./objects";

test.each([37, 45])("with 1.%i as the newest release, it shows every skew state", async (newest) => {
  const assessments = await Promise.all(
    sampleFleet(newest, { play: false }).map(async (source) => assess(source, await source.read(), criteriaOf())),
  );
  const rows = assessments.flatMap((each) => each.rows);
  expect(assessments.map(({ cluster }) => [cluster.platform.id, newest - cluster.controlPlane.oldest])).toEqual([
    ["eks", 2],
    ["gke", 2],
    ["kubeadm", 4],
  ]);
  expect(new Set(rows.map(({ skew }) => skew))).toEqual(new Set(SKEW_STATES));
  expect(new Set(rows.map(({ node }) => node.name)).size).toBe(248);
});

test("the rollout ends with the whole pool replaced and in service", () => {
  const nodes = sampleEks(37, ROLLOUT_STEPS).nodes.map((spec) => sampleNode(spec, new Date()));
  const pool = nodes.filter(({ metadata }) => metadata.labels["eks.amazonaws.com/nodegroup"] === "general");
  const states = pool.map(
    ({ spec, status }) =>
      `${status.nodeInfo.kubeletVersion.slice(0, 5)} ${status.conditions[0].status} ${spec.unschedulable}`,
  );
  expect(new Set(states)).toEqual(new Set(["v1.35 True false"]));
});

test("between them the samples stall in each main way, and one is ready", async () => {
  const stalls = await Promise.all(
    sampleFleet(37, { play: false }).map(async (source) => {
      const assessment = assess(source, await source.read(), criteriaOf());
      const { verdict, findings } = readinessOf(assessment, { target: "next", nodesOnly: false }, criteriaOf());
      const found = findings.filter(({ rule }) => /^(drain-stranded|webhook-unavailable|pool-held)$/.test(rule));
      return [verdict, ...found.map(({ severity, subject, title }) => `${severity} ${subject ?? title}`)];
    }),
  );
  expect(stalls).toEqual([
    ["blocked", "blocker analytics/clickhouse", "confirm spot-arm", "warning Workload loses every replica"],
    ["ready"],
    ["blocked", "blocker edge/gateway", "blocker image-policy"],
  ]);
});

test("no two findings of a sample share an id, and its capture survives JSON", async () => {
  for (const source of sampleFleet(37, { play: false })) {
    const reading = await source.read();
    const ids = readinessOf(
      assess(source, reading, criteriaOf()),
      { target: 39, nodesOnly: false },
      criteriaOf(),
    ).findings.map(({ id }) => id);
    expect(ids).toEqual([...new Set(ids)]);
    expect(JSON.parse(JSON.stringify(reading.capture))).toStrictEqual(reading.capture);
  }
});
