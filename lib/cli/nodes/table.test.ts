import { expect, test } from "vitest";
import { assessmentOf } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { nodesTable } from "./table";

const os = "Ubuntu 20.04.6 LTS";
const nodes = [
  rawNode("ip-10-11-12-152.eu-west-1.compute.internal", { os, kubelet: "v1.34.3-eks-4010347" }),
  rawNode("ip-10-11-12-153.eu-west-1.compute.internal", { os, kubelet: "v1.30.9-eks-4010347" }),
];
const query = { filters: new Map(), search: "", selector: [], groupBy: null, sort: null };
const linesOf = (format, width = 100) =>
  nodesTable([assessmentOf({ nodes })], query, format, { paint: (text) => text, width }).split("\n");

test("the table fits 100 columns with EKS's long names, and has the urgent node first, and says a finding of every node once", () => {
  const lines = linesOf("table");
  expect(lines[0].split(/ +/)).toEqual(["NAME", "SKEW", "KUBELET", "FINDINGS"]);
  expect(lines[1]).toMatch(/too-old +v1\.30\.9-eks-4010347 +kubelet-skew \+\d$/);
  expect(lines.filter((line) => line.length > 100)).toEqual([]);
  expect(lines.filter((line) => line.includes("os-eol"))).toEqual([expect.stringMatching(/^On both nodes above/)]);
});

test("in a narrower terminal, the columns that do not fit go under their row", () => {
  const lines = linesOf("table", 80);
  expect(lines.slice(1, 3)).toEqual([
    expect.stringMatching(/eks-4010347$/),
    expect.stringMatching(/^ {2}FINDINGS: kubelet/),
  ]);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
});

test("-o wide has all five versions, and every finding in each row", () => {
  const [head, ...rows] = linesOf("wide");
  expect(head.replace(/ +/g, " ")).toBe("NAME POOL STATUS SKEW KUBELET KUBE-PROXY KERNEL OS-IMAGE RUNTIME FINDINGS");
  expect(rows.filter((row) => row.includes(os) && row.includes("os-eol"))).toHaveLength(2);
});
