import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { complete } from "@/lib/core/model/evidence";
import { RULES } from "@/lib/core/rules/registry";
import {
  assessmentOf,
  beyondInventory,
  criteriaOf,
  FORBIDDEN,
  NOW,
  nodesAt,
  readinessFor,
} from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { rawPod } from "@/lib/testing/pods";
import { toPod } from "@/lib/testing/records";
import { toCsv } from "./csv";
import { toJunit } from "./junit";
import { toMarkdown } from "./markdown";
import { toMetrics } from "./metrics";

const EVERYTHING = { filters: new Map(), search: "", selector: [], sort: null };
const HOSTILE = '<img src=x> [a](https://b.example) | `c` "d" \u001b[2J\n# e';
const hostileCluster = {
  name: HOSTILE,
  nodes: [rawNode("a", { kubelet: "v1.30.0", pool: HOSTILE, kernel: HOSTILE }), ...nodesAt(34)],
};

describe("CSV", () => {
  test("keeps its columns in order, with new ones last", () => {
    const [header, row] = toCsv([assessmentOf({ nodes: nodesAt(35) })], EVERYTHING).split("\r\n");
    expect(header).toBe(
      "cluster,name,pool,roles,zone,instance_type,status,kubelet_version,kube_proxy_version,kube_proxy_source,kernel_version,os_image,container_runtime_version,operating_system,architecture,control_plane_version,skew,minors_behind,findings,waived,created_at,observed_at,cluster_state,source,platform,virtual,emulated_version,node_image,patches_behind,advisories,image_date",
    );
    expect(row).toBe(
      `prod,n35,,,,,Ready,v1.35.2,,none,6.8.0-85-generic,Ubuntu 24.04.3 LTS,containerd://2.3.7,linux,amd64,v1.34.3,too-new,-1,kubelet-skew;kubernetes-eol,,2026-01-05T08:00:00Z,${NOW},ready,live,generic,false,,,7,`,
    );
  });

  test("any text reads back as it was, behind a quote if it could be a formula", () => {
    const text = fc.string({ unit: fc.constantFrom(...'=+-@\t\r\n",;aé ') });
    fc.assert(
      fc.property(text, (os) => {
        const [row, ...others] = parse(toCsv([assessmentOf({ nodes: [rawNode("a", { os })] })], EVERYTHING), {
          columns: true,
        });
        expect([row.os_image, others]).toEqual(["=+-@\t\r".includes(os[0] ?? "x") ? `'${os}` : os, []]);
      }),
    );
  });
});

describe("Markdown", () => {
  test("is a change ticket, in the order in which it is worked", () => {
    const pods = complete([toPod(rawPod("web-0", { node: "n31" }))]);
    const report = toMarkdown(readinessFor({ nodes: nodesAt(31, 34), evidence: { pods } }));
    expect(report).toContain("# Upgrade readiness: prod, 1.34 to 1.35\n\n**Blocked for 1.35: roll 1 node");
    expect(report.match(/^#{2,3} .*/gm).filter((heading) => !heading.includes("info:"))).toEqual([
      "## Affected pools and workloads",
      "## Findings",
      "### blocker: Kubelet outside skew: kubelet 1.31",
      "### warning: Workload loses every replica",
      "## Plan",
      "### Before you start",
      "### 1. Upgrade 1 node of worker (no pool) to 1.34",
      "### Back up first",
      "### 2. Upgrade the control plane to 1.35",
      "### 3. Upgrade 2 nodes of worker (no pool) to 1.35",
      "## Checks afterwards",
      "## Passed",
      "## Not checked",
      "## Support dates",
      "## Lowest versions",
    ]);
    expect(report).toContain("| worker (no pool) | 2 | 1.31, 1.34 | 3 |");
    expect(report).toMatch(/\| \w+\/web\S* \| 1 \|/);
    expect(report).toContain("**Step 2 is the point of no return");
    expect(report).toContain("No verdict covers");
  });

  test("gives a waived finding's message, reason and end", () => {
    const waivers = [{ rule: "kubelet-skew", reason: "Being retired", until: "2027-01-31" }];
    const [, waived] = toMarkdown(readinessFor({ nodes: nodesAt(31, 34), criteria: { waivers } })).split("## Waived");
    expect(waived).toMatch(/Kubelet 1\.31 is supported today.*2027-01-31.*Being retired/s);
  });

  test("says when pods were read only if they were", () => {
    expect(toMarkdown(readinessFor())).toContain("; pods and budgets 2026");
    expect(toMarkdown(readinessFor({ evidence: beyondInventory(FORBIDDEN) }))).not.toContain("; pods and budgets");
  });

  test("a cluster's text makes no markup", () => {
    const prose = toMarkdown(readinessFor(hostileCluster)).replace(/^(`{3,})sh\n.*?\n\1$/gms, "");
    expect(prose).toContain("\\<img src=x\\>");
    expect(prose).not.toMatch(/(?<!\\)(<img|\[a|`c)|https:\/\/b\.example|^# e/m);
    expect(prose).not.toContain("\u001b");
  });
});

describe("JUnit", () => {
  const totals = (options, strict) =>
    /failures="(\d+)" errors="(\d+)"/
      .exec(toJunit([readinessFor(options)], strict))
      .slice(1)
      .join();
  const cordoned = { nodes: [rawNode("a", { cordoned: true }), rawNode("b")] };

  test("fails and errs as the exit code does", () => {
    expect(totals({ nodes: nodesAt(31, 34) }, false)).toBe("1,0");
    expect(totals({ evidence: { budgets: FORBIDDEN } }, false)).toBe("0,1");
    expect([totals(cordoned, false), totals(cordoned, true)]).toEqual(["0,0", "1,0"]);
  });

  test("is never all green under an unknown verdict, whichever rules are skipped", () => {
    const criteria = { skip: RULES.map(({ id }) => id) };
    expect(readinessFor({ server: null, criteria }).verdict).toBe("unknown");
    expect(totals({ server: null, criteria }, false)).toBe("0,1");
  });

  test("a cluster's text makes no element or attribute", () => {
    const xml = toJunit([readinessFor(hostileCluster)], false);
    expect(xml).toContain('name="&#60;img src=x&#62;');
    for (const raw of ["<img", '"d"', "\u001b"]) expect(xml).not.toContain(raw);
  });
});

describe("metrics", () => {
  const metricsOf = (options) =>
    toMetrics([{ assessment: assessmentOf(options) }], criteriaOf(), new Date(Date.parse(NOW) + 45_000));

  test("count nodes and findings, and tell each cluster's state and age", async () => {
    const lines = (await metricsOf({ nodes: nodesAt(30, 34), state: "stale" })).split("\n");
    expect(lines).toEqual(
      expect.arrayContaining([
        'skewboard_nodes{cluster="prod",pool="",kubelet_version="v1.30.2",skew="too-old"} 1',
        'skewboard_findings{cluster="prod",rule="kubelet-skew",severity="blocker"} 1',
        'skewboard_cluster_state{cluster="prod",state="stale"} 1',
        'skewboard_cluster_state{cluster="prod",state="ready"} 0',
        'skewboard_cluster_data_age_seconds{cluster="prod"} 45',
        `skewboard_support_end_timestamp_seconds{cluster="prod",component="kubernetes",release="Kubernetes 1.34",tier="standard"} ${Date.parse("2026-10-28") / 1000}`,
      ]),
    );
  });

  test("have no series per node", async () => {
    const seriesFor = async (count) =>
      (await metricsOf({ nodes: Array.from({ length: count }, (_, index) => rawNode(`n${index}`)) })).split("\n")
        .length;
    expect(await seriesFor(200)).toBe(await seriesFor(2));
  });

  test("a cluster's text makes no line of its own", async () => {
    const lines = (await metricsOf(hostileCluster)).split("\n").filter(Boolean);
    expect(lines.filter((line) => !/^(# (HELP|TYPE) )?skewboard_/.test(line))).toEqual([]);
  });
});
