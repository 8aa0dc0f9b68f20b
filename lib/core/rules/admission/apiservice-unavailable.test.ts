import { expect, test } from "vitest";
import { complete } from "@/lib/core/model/evidence";
import { FORBIDDEN, situationOf } from "@/lib/testing/clusters";
import { digest } from "@/lib/testing/outcomes";
import { toApiService } from "@/lib/testing/records";
import { outcomeOf } from "../outcome-of";
import { apiserviceUnavailable } from "./apiservice-unavailable";

const name = "v1beta1.metrics.k8s.io";
const service = { namespace: "kube-system", name: "metrics-server" };

test.each([
  [service, "False", [`warning ${name}`]],
  [service, "True", []],
  [service, undefined, []],
  [undefined, "False", []],
])("service %j, Available %s: %j", (backend, status, expected) => {
  const conditions = status ? [{ type: "Available", status }] : [];
  const apiServices = complete([
    toApiService({ metadata: { name }, spec: { service: backend }, status: { conditions } }),
  ]);
  expect(digest(outcomeOf(apiserviceUnavailable, situationOf({ evidence: { apiServices } })))).toEqual(expected);
});

test("a forbidden list is no pass", () => {
  expect(digest(outcomeOf(apiserviceUnavailable, situationOf({ evidence: { apiServices: FORBIDDEN } })))).toEqual([
    "failed",
  ]);
});
