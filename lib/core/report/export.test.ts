import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { RULES } from "@/lib/core/rules/registry";
import { assessmentOf, criteriaOf, FORBIDDEN, NOW, nodesAt, readinessFor } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { toCsv } from "./csv";
import { toJunit } from "./junit";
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
      `prod,n35,,,,,Ready,v1.35.2,,none,6.8.0-85-generic,Ubuntu 24.04.3 LTS,containerd://2.3.7,linux,amd64,v1.34.3,too-new,-1,kubelet-skew;kubernetes-eol,,2026-01-05T08:00:00Z,${NOW},ready,live,generic,false,,,9,,`,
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

describe("JUnit", () => {
  const totals = (options, strict) =>
    /failures="(\d+)" errors="(\d+)"/
      .exec(toJunit([readinessFor(options)], strict))
      .slice(1)
      .join();
  const cordoned = { nodes: [rawNode("a", { cordoned: true }), rawNode("b")] };

  test("fails and errs as the exit code does", () => {
    expect(totals({ nodes: nodesAt(31, 34) }, false)).toBe("2,0");
    expect(totals({ evidence: { budgets: FORBIDDEN } }, false)).toBe("0,1");
    expect([totals(cordoned, false), totals(cordoned, true)]).toEqual(["0,0", "2,0"]);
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
