import { describe, expect, test } from "vitest";
import { formatCondition } from "@/lib/core/conditions/condition";
import { parseCondition } from "@/lib/core/conditions/parse";
import { parseSearch } from "@/lib/core/conditions/search";
import { nodesParameters, readQuery } from "@/lib/server/routes/parameters";
import { assessmentOf, FORBIDDEN } from "@/lib/testing/clusters";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { inventoryOf } from "./inventory";
import { parseFilters } from "./parse-query";

const AMAZON = "Amazon Linux 2023.11.20260413";
const CLUSTER = assessmentOf({
  nodes: [
    rawNode("a", { kubelet: "v1.33.9-eks-1", kernel: "6.1.99-1.amzn2023", runtime: "containerd://1.7.3", os: AMAZON }),
    rawNode("b", { kubelet: "v1.34.0", kernel: "6.1.150", runtime: "containerd://1.7.29-k3s1", os: AMAZON }),
    rawNode("c", { kubelet: "v1.9.11", kernel: "5.15.0-161-generic", runtime: "cri-o://1.7.1" }),
    rawNode("u", { kubelet: "", kernel: "custom", runtime: "containerd://Unknown", os: AMAZON }),
    rawNode("v", { kubelet: "v1.19.10-vk-azure", kernel: "", runtime: "", os: "" }),
    rawNode("w", { kernel: "10.0.20348.4294", runtime: "containerd://1.6.21", os: "Windows Server 2022 Datacenter" }),
  ],
  pods: [rawComponentPod("kube-proxy", "a", "v1.32.1"), rawComponentPod("kube-proxy", "b", "latest")],
});

function ask(parameters, cluster = CLUSTER) {
  const { query, ...page } = readQuery(nodesParameters, new URLSearchParams(parameters));
  const answer = inventoryOf([cluster], query, page);
  return { ...answer, names: answer.nodes.map(({ name }) => name).join("") };
}

test.each([
  ["containerd<1.7.29", "aw", "uv"],
  ["containerd>=1.7.29", "b", "uv"],
  ["containerd!=1.7.3", "bw", "uv"],
  ["cri-o<2", "c", "v"],
  ["docker>0", "", "v"],
  ["kernel<6.1.150", "ac", "uvw"],
  ["kubelet<=1.33", "ac", "uv"],
  ["kubelet=1.33", "a", "uv"],
  ["kubelet<1.33", "c", "uv"],
  ["kubelet>1.33", "bw", "uv"],
  ["kubeProxy<1.33", "a", "bv"],
  ["containerd<1.7.29 or kernel<6.1.150", "acw", "uv"],
  ["containerd<1.7.29 and kernel<6.1.150", "a", "uvw"],
  ["kubelet=1.9 or kubelet=1.34 and kernel=6.1", "bc", "uvw"],
  ["kubelet=1.34 and kernel=6.1 or kubelet=1.9", "bc", "uvw"],
])("%s matches %j, and cannot compare %j", (where, matching, uncompared) => {
  expect(ask({ where })).toMatchObject({ names: matching, uncompared: uncompared.length });
  expect(ask({ where, uncompared: "1" }).names).toBe(uncompared);
  expect(ask({ q: where }).names).toBe(matching);
});

test("a node's own claim about kube-proxy is not compared", () => {
  const cluster = assessmentOf({ nodes: [rawNode("a", { kubeProxyField: "v1.34.3" })], pods: FORBIDDEN });
  expect(ask({ where: "kubeProxy=1.34" }, cluster)).toMatchObject({ matched: 0, uncompared: 1 });
});

test("a vendor's own kernel number comes with a caveat", () => {
  expect(ask({ where: "kernel<6.1.150" }).caveats).toEqual([
    expect.stringMatching(/^On Amazon Linux and Ubuntu .*backported fixes/),
  ]);
  expect(ask({ where: "kernel<6.1.150", name: "w" }).caveats).toEqual([]);
  expect(ask({ where: "kubelet<1.34" }).caveats).toEqual([]);
});

test("it is read as people type it", () => {
  expect(formatCondition(parseCondition(" Kube-Proxy == v1.33  OR crio<=1.30.02 And KERNEL >5 "))).toBe(
    "kubeProxy=1.33 or cri-o<=1.30.2 and kernel>5",
  );
});

test.each([
  ["", "Expected a subject at the start, but found nothing."],
  ["kernel<6 or kernal<5", 'Expected a subject after "kernel<6 or", but found "kernal".'],
  ["runtime<1.7", 'found "runtime"'],
  ["(kernel<6)", 'found "(kernel"'],
  ["kernel 6.1", 'Expected an operator after "kernel", but found "6.1".'],
  ["kernel=<6.1", 'found "=<"'],
  ["kernel<", 'Expected a version after "kernel<", but found nothing.'],
  ["kernel<6.8.0-117.117", "not a package's version"],
  ["kernel<6.1.158-1", "not a package's version"],
  ["containerd<1.7.29-k3s1", 'found "1.7.29-k3s1"'],
  ["os<Ubuntu", "Expected a distribution and its release"],
  ["os=Ubuntu 22*", 'Expected "and" or "or" after "os=Ubuntu", but found "22*".'],
  ['os="Ubuntu 22*', "Expected text between two quotes"],
  ["nodeImage<ami-0abc", "Expected an image's name"],
  ["imageDate<2026-02-30", "Expected a day"],
  ["imageAge>30", "Expected a number of days"],
  ["kubelet<33", "Expected a Kubernetes version"],
  ["kernel<6 && kubelet<1.33", 'Expected "and" or "or" after "kernel<6", but found "&&".'],
  ["kernel<6 or ".repeat(200), "at most 2,000 characters"],
])("the mistake in %j is pointed at", (text, message) => {
  expect(() => parseCondition(text)).toThrow(message);
});

describe("a search", () => {
  test("may have conditions among its words", () => {
    const { words, conditions } = parseSearch("Web and kernel < 6.1 or kubelet=1.33 eu containerd>=2");
    expect(words).toEqual(["web", "eu"]);
    expect(conditions.map(formatCondition)).toEqual(["kernel<6.1 or kubelet=1.33", "containerd>=2"]);
    expect(ask({ q: "amazon kernel<6.1.150", where: "kubelet>1.9" }).names).toBe("a");
  });

  test.each(["kernal<6", "<1.7.29", "runtime=1.7", "kernel<6 or"])("refuses %j instead of finding nothing", (q) => {
    expect(() => ask({ q })).toThrow("Expected a");
  });
});

test.each([
  ["containerd below 1.7.29", 'does not understand "below"'],
  ["kernel older than 6.1", 'does not understand "older"'],
  ["web || batch", 'cannot take "||"'],
  ["web or batch", 'cannot take "or"'],
  ["web, batch", 'cannot take ","'],
  ["web-*", "cannot contain *"],
  ["not amazon", "cannot exclude a word"],
  ["-amazon", "cannot exclude a word"],
  ["team=shop", 'cannot compare "team"'],
  ["kubelet 1.33", 'needs a sign between "kubelet" and "1.33"'],
  ["kubelet lt 1.33", 'does not understand "lt"'],
  ["containerd≤1.7.29", 'Expected an operator after "containerd"'],
])("the search %j gets a hint, and not a wrong answer", (q, message) => {
  expect(() => ask({ q })).toThrow(
    expect.objectContaining({ message: expect.stringContaining(message), hint: expect.any(String) }),
  );
});

test.each([
  "amazon and kernel<6.1.150",
  "kernel<6.1.150 and amazon",
  "amazon && kernel<6.1.150,",
  '"Amazon Linux" kernel<6.1.150',
])("the search %j is read as it was meant", (q) => expect(ask({ q }).names).toBe("a"));

describe("monthly patching", () => {
  const UBUNTU = "Ubuntu 24.04.3 LTS";
  const createdOn = (day, node) => ({ ...node, metadata: { ...node.metadata, creationTimestamp: `${day}T23:00:00Z` } });
  const ami = (id) => ({ "eks.amazonaws.com/nodegroup": "general", "eks.amazonaws.com/nodegroup-image": id });
  const nodes = [
    rawNode("a", { kernel: "6.8.0-31-generic", os: UBUNTU, runtime: "containerd://1.7.3" }),
    rawNode("b", { kernel: "6.8.0-120-generic", os: "Ubuntu 22.04.5 LTS", runtime: "containerd://Unknown" }),
    rawNode("c", { kernel: "6.8.0-1029-aws", os: UBUNTU, kubelet: "v1.30.2" }),
    rawNode("d", { kernel: "6.1.166-197.305.amzn2023.x86_64", os: AMAZON, labels: ami("ami-0abc") }),
    rawNode("e", {
      kernel: "6.1.176-221.360.amzn2023.aarch64",
      os: "Amazon Linux 2023.12.20261210",
      labels: ami("ami-0def"),
    }),
    rawNode("f", { kernel: "6.1.150", os: "Bottlerocket OS 1.49.0 (aws-k8s-1.34)" }),
    rawNode("g", { kernel: "6.1.175", os: "Bottlerocket (EKS Auto, Standard) 2026.7.18 (aws-k8s-1.34-standard)" }),
  ].map((node, index) => createdOn(index < 2 ? "2026-11-24" : "2026-11-25", node));
  const affects = parseCondition("kernel<6.8.0-117-generic or kernel<6.8.0-1055-aws");
  const advisories = [{ id: "USN-7001-1", rating: "high", published: "2026-04-29", affects }];
  const fleet = assessmentOf({ nodes, criteria: { advisories } });

  test.each([
    ["kernel<6.8.0-117-generic", "a", "cdefg"],
    ["kernel<6.8.0-117-generic or kernel<6.8.0-1055-aws", "ac", "defg"],
    ["kernel!=6.8.0-120-generic and kernel!=6.8.0-1029-aws", "a", "defg"],
    ["kernel<6.1.168-203.330.amzn2023", "d", "abcfg"],
    ["kernel<6.1.168-203.330.amzn2023.x86_64", "d", "abcefg"],
    ['kernel<6.8.0-117-generic or os="Bottlerocket*" and kernel<6.1.170', "af", "cde"],
    ['os<"Bottlerocket OS 1.50.0"', "f", "g"],
    ['os<"Ubuntu 24.04"', "b", ""],
    ["os>=“Amazon Linux 2023.12”", "e", ""],
    ['os="ubuntu 22*"', "b", ""],
    ["os='*LTS' and os!=*24.04*", "b", ""],
    ["nodeImage!=ami-0abc", "efg", "abc"],
    ["imageAge>30d", "dg", "abcf"],
    ["imageAge<=15d", "e", "abcf"],
    ["imageDate<2026-07-18", "d", "abcf"],
    ["age>30d", "ab", ""],
    ["age>4w and kernel<6.8.0-117-generic", "a", "cdefg"],
    ["advisory=USN-7001-1", "ac", "defg"],
    ["CVE-2024-40635", "a", "b"],
    ["CVE-2024-40635 or cve-2024-10220", "ac", "b"],
    ["CVE-2099-0001", "", "abcdefg"],
  ])("%s matches %j, and cannot compare %j", (where, matching, uncompared) => {
    expect(ask({ where }, fleet)).toMatchObject({ names: matching, uncompared: uncompared.length });
    expect(ask({ where, uncompared: "1" }, fleet).names).toBe(uncompared);
    expect(ask({ q: where }, fleet).names).toBe(matching);
    expect(ask({ where: formatCondition(parseCondition(where)) }, fleet).names).toBe(matching);
  });

  test("an advisory is found by a filter or a word too, with the same count of what could not be compared", () => {
    for (const asked of [{ advisory: "USN-7001-1" }, { q: "usn-7001-1" }]) {
      expect(ask(asked, fleet)).toMatchObject({ names: "ac", uncompared: 4 });
    }
    expect(ask({ name: "a" }, fleet).nodes[0].advisories).toContain("USN-7001-1");
    expect(() => ask({ advisory: "USN-7001-2" }, fleet)).toThrow('no advisory "USN-7001-2"');
  });

  test("an advisory is found by GitHub's id for it", () => {
    const cluster = assessmentOf({ nodes: [rawNode("a", { runtime: "cri-o://1.22.1" }), rawNode("b")] });
    expect(ask({ q: "GHSA-6x2m-w449-qwx7" }, cluster).names).toBe("a");
  });

  test.each([
    ["CVE-2099-0001", 'no advisory "CVE-2099-0001"'],
    ["CVE-2023-2727", "is a fault of the API server"],
    ['os="Ubuntu 22"', 'write "Ubuntu 22*"'],
    ["kernel<6.8.0-117", "names no kernel build that can be compared with"],
  ])("an empty answer to %s says why", (q, caveat) => {
    expect(ask({ q }, fleet)).toMatchObject({ matched: 0, caveats: [expect.stringContaining(caveat)] });
  });

  test("kernels sort stream by stream, and a node gives its image's date", () => {
    const { names, nodes: sorted } = ask({ sort: "kernel" }, fleet);
    expect(names).toBe("fgdecab");
    expect(sorted.map(({ imageDate }) => imageDate).slice(0, 3)).toEqual([null, "2026-07-18", "2026-04-13"]);
  });
});

describe("a comparison in a filter", () => {
  const pointsToWhere = expect.objectContaining({ hint: expect.stringContaining("--where") });

  test.each(["runtime=<1.7.29", "kernel=>=6", "kubeletMinor=<1.33", "kernel<6.1", "kernel<=6.1"])(
    "?%s points to where",
    (parameters) => expect(() => ask(parameters)).toThrow(pointsToWhere),
  );

  test("so does --filter kernel<=6.1", () => {
    expect(() => parseFilters([["kernel<", "6.1"]])).toThrow(pointsToWhere);
  });

  test("but a node may really report such text", () => {
    expect(ask({ os: "<unknown>" }, assessmentOf({ nodes: [rawNode("a", { os: "<unknown>" })] })).names).toBe("a");
  });
});

test.each(["outdated", "pool:web", "1.33.x", "except amazon"])("the empty search %j says why it is empty", (q) => {
  expect(ask({ q })).toMatchObject({ names: "", caveats: [expect.stringContaining(`"${q}"`)] });
});
