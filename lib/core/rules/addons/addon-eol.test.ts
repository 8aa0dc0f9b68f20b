import { expect, test } from "vitest";
import { withAddons } from "@/lib/testing/addons";
import { situationOf } from "@/lib/testing/clusters";
import { digest } from "@/lib/testing/outcomes";
import { outcomeOf } from "../outcome-of";
import { addonEol } from "./addon-eol";

const check = (images: string[], today?: string) =>
  outcomeOf(addonEol, situationOf({ ...withAddons(34, ...images), today }));

test.each([
  [["cilium/cilium:v1.19.2"], []],
  [["cilium/cilium:v1.17.5", "cilium/cilium:v1.17.6"], ["warning cilium 1.17"]],
  [["cilium/cilium:v1.12.0"], ["warning cilium 1.12"]],
  [["cilium/cilium:latest"], []],
  [["gke.gcr.io/cilium/cilium:v1.16.8-gke.3"], []],
  [["ingress-nginx/controller:v1.15.1", "ingress-nginx/controller:latest"], ["warning ingress-nginx"]],
  [["rancher/nginx-ingress-controller:v1.15.2-prime1"], ["info ingress-nginx"]],
])("%j", (images, expected) => {
  expect(digest(check(images))).toEqual(expected);
});

test("a release is supported up to its last day", () => {
  expect(check(["cilium/cilium:v1.17.6"], "2026-07-29").findings).toEqual([]);
  expect(check(["cilium/cilium:v1.17.6"], "2026-07-30").findings).toMatchObject([
    {
      message: expect.stringContaining("ended on 2026-07-29"),
      fix: expect.stringContaining("to 1.19, the oldest release that is still supported and covers 1.34"),
    },
  ]);
});
