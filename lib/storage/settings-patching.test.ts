import { expect, test } from "vitest";
import { readinessFor } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { parseSettings } from "./settings";

const parse = (yaml: string) => parseSettings(`version: 1\n${yaml}`, "skewboard.yaml");
const ADVISORY = "id: CVE-2026-31431, rating: high, published: 2026-04-29";

test("a declared advisory gives a finding, and counts the nodes that it cannot be compared with", () => {
  const criteria = parse(
    `patchWithinDays: { high: 30 }\nadvisories: [{ ${ADVISORY}, affects: kernel<6.8.0-117-generic }]`,
  );
  const kernels = ["6.8.0-90-generic", "6.8.0-117-generic", "6.8.0-1029-aws"];
  const { findings, notChecked } = readinessFor({
    criteria,
    nodes: kernels.map((kernel, n) => rawNode(`n${n}`, { kernel })),
  });
  expect(criteria.patchWithinDays).toEqual({ high: 30 });
  expect(findings.find(({ subject }) => subject === "CVE-2026-31431")).toMatchObject({
    severity: "warning",
    nodes: ["n0"],
  });
  expect(notChecked.find(({ rule }) => rule === "known-vulnerability").reason).toContain("CVE-2026-31431 (1 node)");
});

test.each([
  ["standards: [{ name: a, forbid: imageAge>30 }]", 'standards[0].forbid: Expected a number of days after "imageAge>"'],
  [
    "standards: [{ name: a, forbid: age>1d }, { name: b, forbid: kernal<6 }]",
    "standards[1].forbid: Expected a subject",
  ],
  ["standards: [{ name: a, forbid: age>1d, severity: error }]", "standards[0].severity: expected one of blocker,"],
  ["standards: [{ name: a, require: age<1d }]", "standards[0].forbid: expected text"],
  ["standards: [{ name: a, forbid: age>1d }, { name: a, forbid: age>2d }]", "the name a is given twice"],
  [`advisories: [{ ${ADVISORY}, affects: age>1d }]`, "advisories[0].affects: an advisory cannot depend on an age"],
  [`advisories: [{ ${ADVISORY}, affects: kernel<6, url: "javascript:x" }]`, "advisories[0].url: expected an http"],
  ["advisories: [{ id: X-1, rating: high, published: 29/04/2026, affects: kernel<6 }]", "published: expected a day"],
  ["patchWithinDays: { high: 30d }", "patchWithinDays.high: expected a whole number of days"],
  ["patchWithinDays: { moderate: 90 }", "the ratings are critical, high, medium, low"],
])("the mistake in %j is pointed at", (yaml, message) => {
  expect(() => parse(yaml)).toThrow(message);
});
