import { expect, test } from "vitest";
import { BUNDLED_LIFECYCLE } from "@/lib/core/platforms/bundled-dates";
import { overlay } from "@/lib/core/reference/overlay";
import { parseKubernetesVersion } from "@/lib/core/versions/kubernetes";
import { assessmentOf } from "@/lib/testing/clusters";
import { type NodeOptions, rawNode } from "@/lib/testing/objects";
import { advisoriesOfNode, advisoryDetailsOf } from "./node-advisories";
import { patchLagOf } from "./patch-lag";

const nodeWith = (options: NodeOptions) =>
  assessmentOf({ nodes: [rawNode("a", { runtime: "containerd://2.3.7", ...options })] }).rows[0];

test.each<[NodeOptions, string[]]>([
  [{ kubelet: "v1.35.8" }, []],
  [{ kubelet: "v1.35.8", os: "Windows Server 2022 Datacenter" }, ["CVE-2026-76654"]],
  [{ kubelet: "v1.30.2-eks-1552ad0" }, ["CVE-2024-10220", "CVE-2025-0426"]],
  [
    { kubelet: "v1.30.9", runtime: "containerd://2.3.6" },
    ["CVE-2025-0426", "CVE-2026-95839", "GHSA-hc94-p972-ch66", "GHSA-8647-2jxj-p2rc", "GHSA-5p7c-hggf-c748"],
  ],
  [{ kubelet: "v1.30", runtime: "containerd://1.7" }, []],
  [{ runtime: "docker://1.7.1" }, []],
  [{ kubelet: "v1.19.10-vk-azure-aci-1.4.8" }, []],
])("a node with %j is below the fixes of %j", (options, ids) => {
  expect(advisoriesOfNode(nodeWith(options), []).map(({ id }) => id)).toEqual(ids);
});

test("an advisory names the nearest fix, which may be on a later branch", () => {
  expect(advisoryDetailsOf(nodeWith({ kubelet: "v1.28.3" }), [])).toMatchObject([
    { id: "CVE-2024-10220", fixedIn: "kubelet 1.28.12", rating: "high", verified: true },
    { id: "CVE-2025-0426", fixedIn: "kubelet 1.29.14" },
  ]);
});

const release = (cycle: string, latest: string) => ({ cycle, released: null, end: null, extendedEnd: null, latest });
const REFRESHED = overlay(BUNDLED_LIFECYCLE, {
  asOf: "2026-12-20",
  products: { kubernetes: [release("1.35", "1.35.12"), release("1.36", "1.36.2"), release("1.39", "1.39.1")] },
});

test.each([
  ["v1.33.5-eks-113cf36", 8, 8],
  ["v1.33.13", 0, 0],
  ["v1.35.11", 0, 1],
  ["v1.36.1", 6, 6],
  ["v1.39.0", undefined, 1],
  ["v1.33", undefined, undefined],
  ["", undefined, undefined],
])("%s is %s patches behind, and %s after an update", (raw, bundled, refreshed) => {
  const behind = [BUNDLED_LIFECYCLE, REFRESHED].map((dates) => patchLagOf(parseKubernetesVersion(raw), dates)?.behind);
  expect(behind).toEqual([bundled, refreshed]);
});

test("the lag is as old as the patches that it was counted from", () => {
  const asOf = [BUNDLED_LIFECYCLE, REFRESHED].map((dates) => patchLagOf(parseKubernetesVersion("1.35.1"), dates)?.asOf);
  expect(asOf).toEqual(["2026-12-16", "2026-12-20"]);
});
