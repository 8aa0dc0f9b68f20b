import { expect, test } from "vitest";
import { complete } from "@/lib/core/model/evidence";
import { FORBIDDEN, situationOf } from "@/lib/testing/clusters";
import { digest } from "@/lib/testing/outcomes";
import { outcomeOf } from "../outcome-of";
import { removedApi } from "./removed-api";

const flowSchemas = {
  group: "flowcontrol.apiserver.k8s.io",
  version: "v1beta3",
  resource: "flowschemas",
  removedRelease: "1.32",
};
const endpoints = { group: "", version: "v1", resource: "endpoints", removedRelease: null };
const REQUESTED = complete([flowSchemas, flowSchemas, endpoints]);

test.each([
  [31, REQUESTED, []],
  [33, REQUESTED, ["confirm flowcontrol.apiserver.k8s.io/v1beta3/flowschemas at 32"]],
  [31, FORBIDDEN, ["failed"]],
  [30, FORBIDDEN, ["not-applicable"]],
  [null, REQUESTED, ["no-input"]],
])("from 1.30 to %s, case %#", (target, deprecatedApis, expected) => {
  const context = situationOf({ server: "v1.30.3", target, evidence: { deprecatedApis } });
  expect(digest(outcomeOf(removedApi, context))).toEqual(expected);
});

test("it says what the evidence cannot show", () => {
  const context = situationOf({ server: "v1.31.4", target: 32, evidence: { deprecatedApis: REQUESTED } });
  expect(outcomeOf(removedApi, context).findings[0]?.message).toMatch(/outlives a fix.*proves little/);
});
