import { expect, test } from "vitest";
import { BUNDLED_LIFECYCLE } from "@/lib/core/platforms/bundled-dates";
import { REVIEWED_UP_TO } from "@/lib/core/reference/release-notes";
import { readinessFor, situationOf } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { digest } from "@/lib/testing/outcomes";
import { outcomeOf } from "../outcome-of";
import { releaseUnknown } from "./release-unknown";

const check = (target, server = "v1.34.3", lifecycle = BUNDLED_LIFECYCLE) =>
  digest(outcomeOf(releaseUnknown, { ...situationOf({ target, server }), lifecycle }));

/** The dates as they would be after an update that lists this release. */
function listing(product, cycle) {
  const { products } = BUNDLED_LIFECYCLE;
  const release = { cycle, released: "2026-12-01", end: "2028-01-01", extendedEnd: null };
  return { ...BUNDLED_LIFECYCLE, products: { ...products, [product]: [release, ...products[product]] } };
}

test("the newest reviewed release passes", () => {
  expect(check(REVIEWED_UP_TO)).toEqual([]);
});

test("a later one needs confirming, from the first hop past it", () => {
  expect(check(REVIEWED_UP_TO + 2)).toEqual([`confirm 1.${REVIEWED_UP_TO + 2} at ${REVIEWED_UP_TO + 1}`]);
  expect(check(99, "v1.98.0")).toEqual(["confirm 1.99 at 99"]);
});

test("newer dates review no rule", () => {
  expect(check(40, "v1.39.0", listing("kubernetes", "1.40"))).toEqual(["confirm 1.40 at 40"]);
});

test("a release that the provider's calendar lacks is not known to be offered, until the calendar has it", () => {
  const server = "v1.37.1-eks-1";
  expect(readinessFor({ server, nodes: [rawNode("a", { kubelet: server })] })).toMatchObject({
    verdict: "unknown",
    summary: expect.stringContaining("1.38, but 1 thing must be confirmed first (Not known to be offered)"),
  });
  expect(check(38, server, listing("amazon-eks", "1.38"))).toEqual([]);
  expect(check(38, "v1.38.0-eks-1")).toEqual([]);
});

test("no target is no pass", () => {
  expect(check(null)).toEqual(["no-input"]);
});
