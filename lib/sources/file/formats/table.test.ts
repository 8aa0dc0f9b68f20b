import { describe, expect, test } from "vitest";
import { isProblem } from "@/lib/core/common/problem";
import { read, refusalOf } from "../testing/read";
import { ROWS, table, WIDE, WIDE_CELLS } from "../testing/samples";

const HEADER = ["NAME", "STATUS", "ROLES", "AGE", "VERSION"];
const collapsed = (text) => text.replace(/ +/g, " ");
const headless = (text) => text.slice(text.indexOf("\n") + 1);
const without = (...headings) =>
  table(...WIDE_CELLS.map((row) => row.filter((_, index) => !headings.includes(WIDE_CELLS[0][index]))));
const delimited = (text, between, edge = "") =>
  text.replace(/^.+$/gm, (line) => edge + line.replace(/ {2,}/g, between) + edge);
const withColumn = (heading, value) => table(...WIDE_CELLS.map((row, index) => [...row, index ? value : heading]));

describe.each([
  ["aligned", (text) => text],
  ["with single spaces", collapsed],
  ["with tabs", (text) => text.replace(/ {2,}/g, "\t")],
  ["with two spaces", (text) => text.replace(/ {2,}/g, "  ")],
  ["without a header", headless],
  ["with single spaces and no header", (text) => collapsed(headless(text))],
  ["double-spaced", (text) => text.replaceAll("\n", "\n\n")],
  ["quoted in Markdown", (text) => text.replace(/^/gm, "> ")],
  ["commented out", (text) => text.replace(/^/gm, "# ")],
  ["as inline code", (text) => `\`${text.trimEnd()}\``],
])("%s", (_, paste) => {
  const columns = (count) => ROWS.map((row) => row.slice(0, count));

  test.each([
    ["wide", WIDE, ROWS],
    ["plain", without(...WIDE_CELLS[0].slice(5)), columns(2)],
    ["without the age", without("AGE"), ROWS],
    ["plain, without the age", without("AGE", ...WIDE_CELLS[0].slice(5)), columns(2)],
    ["without addresses", without("INTERNAL-IP", "EXTERNAL-IP"), ROWS],
    ["with one address", without("INTERNAL-IP"), ROWS],
    ["without roles or runtime", without("ROLES", "INTERNAL-IP", "CONTAINER-RUNTIME"), columns(4)],
    [
      "with labels, without the age",
      table(...WIDE_CELLS.map((row, index) => [...row.toSpliced(3, 1), index ? "a=b" : "LABELS"])),
      ROWS,
    ],
    ["with labels", withColumn("LABELS", "a=b,c="), ROWS],
    ["with -L", withColumn("ZONE", "fra-1"), ROWS],
    ["with a blank -L", withColumn("ZONE", ""), ROWS],
    ["with redacted addresses", WIDE.replaceAll("10.0.0.7", "<its-ip>"), ROWS],
    [
      "beside other kinds",
      table(...WIDE_CELLS.map(([name, ...rest], i) => [i ? `node/${name}` : name, ...rest])),
      ROWS,
    ],
  ])("%s", async (_, text, rows) => {
    expect((await read(paste(text))).rows).toEqual(rows);
  });

  test("a node whose kubelet has not reported", async () => {
    const joining = ["new-1", "Unknown", "<none>", "2s", "", "<none>", "<none>", "<unknown>", "<unknown>", "<unknown>"];
    expect((await read(paste(table(...WIDE_CELLS, joining)))).rows).toEqual([...ROWS, ["new-1"]]);
  });

  test("the architecture beside the kernel", async () => {
    const cells = WIDE_CELLS.map((row, index) => (index ? row.with(8, `${row[8]} (arm64)`) : row));
    const { rows, nodes } = await read(paste(table(...cells)));
    expect([rows, nodes[0].arch]).toEqual([ROWS, "arm64"]);
  });

  test("status, roles and labels", async () => {
    const labels = "kops.k8s.io/instancegroup=web,topology.kubernetes.io/zone=fra-1";
    const row = ["a", "NotReady,SchedulingDisabled", "control-plane,etcd", "2y14d", "v1.33.5", labels];
    expect((await read(paste(table([...HEADER, "LABELS"], row)))).nodes[0]).toMatchObject({
      status: "NotReady,SchedulingDisabled",
      roles: ["control-plane", "etcd"],
      isControlPlane: true,
      pool: "web",
      zone: "fra-1",
      labels: { "kops.k8s.io/instancegroup": "web", "topology.kubernetes.io/zone": "fra-1" },
    });
  });
});

describe("columns from -L", () => {
  const text = table(
    [...HEADER, "NODEPOOL", "ZONE", "VERSION"],
    ["a", "Ready", "<none>", "1d", "v1.33.5", "web", "fra-1", "v2.0.0"],
    ["b", "Ready", "<none>", "1d", "v1.33.5", "", "fra-2", ""],
    ["c", "Unknown", "<none>", "1s", "", "", "fra-3", ""],
  );
  const summary = ({ nodes }) => nodes.map(({ kubelet, pool, zone }) => [kubelet.raw, pool, zone]);

  test("keep their blanks while aligned", async () => {
    expect(summary(await read(text))).toEqual([
      ["v1.33.5", "web", "fra-1"],
      ["v1.33.5", null, "fra-2"],
      ["", null, "fra-3"],
    ]);
  });

  test("are left out, with a notice, where blanks have collapsed", async () => {
    const cluster = await read(collapsed(text));
    expect(summary(cluster)).toEqual([
      ["v1.33.5", "web", "fra-1"],
      ["v1.33.5", null, null],
      ["", null, null],
    ]);
    expect(cluster.notices).toEqual([expect.stringMatching(/line 3 \(and 1 other place\): the columns from -L/)]);
  });
});

describe("wrapped rows", () => {
  const fold = (text, width) => text.replace(new RegExp(`(.{${width}})(?=.)`, "g"), "$1\n");
  const wrap = (text, width) => text.replace(new RegExp(`(?=.{${width + 1}})(.{1,${width}}) +`, "g"), "$1\n");
  const widths = Array.from({ length: 120 }, (_, index) => 40 + index);

  test.each([
    ["by a terminal, within words", fold],
    ["by a mail program, between words", wrap],
  ])("%s, at any width", async (_, breakLines) => {
    for (const width of widths) expect((await read(breakLines(WIDE, width))).rows, `width ${width}`).toEqual(ROWS);
  });

  test("by a terminal that trims lines, which can hide a space in the OS image, but not in silence", async () => {
    for (const width of widths) {
      const { rows, notices } = await read(fold(WIDE, width).replace(/ +$/gm, ""));
      const text = (cells) =>
        notices.some((each) => each.includes("wrapped within its OS image"))
          ? cells.join().replaceAll(" ", "")
          : cells.join();
      expect(text(rows), `width ${width}`).toEqual(text(ROWS));
    }
  });

  describe.each([
    ["a wide table", WIDE],
    ["nodes without an address", WIDE.replaceAll("10.0.0.7", "<none>  ")],
    ["a table with labels", withColumn("LABELS", "kubernetes.io/arch=amd64,kubernetes.io/os=linux")],
  ])("without a header, %s", (_, whole) => {
    test.each([
      ["a terminal", fold],
      ["a mail program", wrap],
    ])("loses no cell to %s, at any width", async (_, breakLines) => {
      for (const width of widths) {
        const { rows, notices } = await read(breakLines(headless(whole), width));
        const isDoubtful = notices.some((each) => each.includes("wrapped within its OS image"));
        const text = (all) => all.map((row) => (isDoubtful ? row.with(2, row[2].replaceAll(" ", "")) : row));
        expect(text(rows), `width ${width}`).toEqual(text(ROWS));
      }
    });
  });

  test.each(["$ kubectl get pods -l app=web", "See https://example.com/help", "Any idea why?"])(
    "do not take in the line %j",
    async (line) => {
      const cluster = await read(`a Ready <none> 4d v1.33.5\n${line}\n`);
      expect(cluster).toMatchObject({ rows: [["a", "v1.33.5"]], notices: [] });
    },
  );

  test("with labels that go on for lines", async () => {
    const labels = Object.fromEntries(Array.from({ length: 12 }, (_, i) => [`example.com/key-${i}`, `value-${i}`]));
    const cell = Object.entries(labels).map((pair) => pair.join("="));
    for (const width of widths) {
      const { rows, nodes } = await read(fold(withColumn("LABELS", cell.join()), width));
      expect([rows, nodes[2].labels], `width ${width}`).toEqual([ROWS, labels]);
    }
  });
});

describe("a table with a header", () => {
  const OPTIONAL = WIDE_CELLS[0].filter((heading) => heading !== "NAME" && heading !== "VERSION");
  const SHOWN = ["NAME", "VERSION", "OS-IMAGE", "KERNEL-VERSION", "CONTAINER-RUNTIME"];

  test.each([
    ["aligned", (text) => text],
    ["with single spaces", collapsed],
    ["with tabs", (text) => text.replace(/ {2,}/g, "\t")],
  ])("is read whichever columns remain beside names and versions, %s", async (_, paste) => {
    for (let subset = 0; subset < 2 ** OPTIONAL.length; subset++) {
      const removed = OPTIONAL.filter((_, index) => subset & (1 << index));
      const { rows, nodes } = await read(paste(without(...removed)));
      const expected = ROWS.map((row) => row.filter((_, index) => !removed.includes(SHOWN[index])));
      expect([rows, nodes[0].status], `without ${removed}`).toEqual([
        expected,
        removed.includes("STATUS") ? "Unknown" : "Ready",
      ]);
    }
  });

  test.each(["new-1", "odd unknown"])("and no statuses doubts its nodes over the line %j", async (line) => {
    const { capture } = await read(`NAME VERSION\na v1.33.5\n${line}\n`);
    expect(capture.evidence.nodes.doubts).toMatchObject([{ sign: "skipped row" }]);
  });

  test("is of another kind if its names and versions stand beside columns that nodes lack", async () => {
    expect((await read(`${WIDE}\n$ oc get co\nNAME   VERSION   AVAILABLE\ndns    v1.2.3    True\n`)).rows).toEqual(
      ROWS,
    );
  });
});

test("a table cut at a terminal's edge is refused, says so, or has only whole cells", async () => {
  const text = WIDE.replace("Ubuntu 24.04.3 LTS", "Amazon Linux 2023 ");
  const whole = (await read(text)).rows;
  for (let width = 20; width < text.indexOf("\n"); width++) {
    const cut = text.replace(new RegExp(`^(.{${width}}).*`, "gm"), "$1");
    const { rows = [], notices } = await read(cut).catch((error) => (isProblem(error) ? {} : Promise.reject(error)));
    if (notices?.some((notice) => notice.includes("may be cut off"))) continue;
    for (const [index, row] of rows.entries()) {
      // A patch that lost its last digit leaves no trace.
      const cells = (each) => each.map((cell) => cell.replace(/^(v1\.\d+)\.\d+$/, "$1"));
      expect(cells(row), `width ${width}`).toEqual(cells(whole[index].slice(0, Math.max(2, row.length))));
    }
  }
  const width = text.indexOf("OS-IMAGE") + "Amazon Linux 2".length;
  const { message } = await refusalOf(text.replace(new RegExp(`^(.{${width}}).*`, "gm"), "$1"));
  expect(message).toContain("line 1: the table is cut off at its right edge");
});

test("reads a translated table, and says that its statuses are unknown", async () => {
  const text = "NOMBRE ESTADO ROLES EDAD VERSIÓN\na Listo <none> 4d v1.33.5\nb 준비 <none> 4d v1.32.1\n";
  const { nodes, notices } = await read(text);
  expect(nodes.map(({ status, kubelet }) => `${status} ${kubelet.raw}`)).toEqual([
    "Unknown v1.33.5",
    "Unknown v1.32.1",
  ]);
  expect(notices).toEqual([expect.stringContaining("shows as Unknown")]);
});

test("reads on after a log line among the rows", async () => {
  const text = WIDE.replace("web-1", "W1225 10:00:00.1 transport.go:301] Unable to cancel request\nweb-1");
  expect(await read(text)).toMatchObject({ rows: ROWS, notices: [] });
});

test("takes no other kind's rows for nodes", async () => {
  const others = "$ kubectl get ns,machines\nNAME STATUS AGE\ndefault Active 9d\nm-1 prod Pending 4m v1.33.5\n";
  expect((await read(WIDE + others)).rows).toEqual(ROWS);
});

test.each([
  ["dots", "...\n"],
  ["a lone name", "web-2"],
  ["a row in no known layout", "10:42:07 web-2 Ready <none> 4d v1.29.1\n"],
  ["kubectl's error", "error: unexpected EOF\n"],
])("tells of %s under the rows", async (_, text) => {
  expect(await read(WIDE + text)).toMatchObject({ rows: ROWS, notices: [expect.stringMatching(/^a.txt, line 5: /)] });
});

test.each([
  ["a cell too few", collapsed(WIDE).replace(" cri-o://1.31.13", ""), 3],
  ["a cell too many", collapsed(WIDE).replace("1.31.13", "1.31.13 surplus"), 3],
  ["no kernel", collapsed(WIDE).replace(" 6.1.0-40-amd64", ""), 3],
  ["half a version", "a Ready <none> 4d v1.33.5\nb Ready <none> 4d v1.3", 2],
  ["half a status", `${WIDE}web-2   NotRe`, 5],
  ["half a runtime", WIDE.slice(0, -4), 4],
])("refuses a row with %s", async (_, text, line) => {
  expect((await refusalOf(text)).message).toContain(`a.txt, line ${line}: `);
});

test("reads the labels of a row that has neither a header nor an age", async () => {
  const { nodes, notices } = await read("a Ready <none> v1.33.5 topology.kubernetes.io/zone=fra-1\n");
  expect([nodes[0].zone, notices]).toEqual(["fra-1", []]);
});

const PACKINGS = [
  ["saved as CSV", (text) => delimited(text, '","', '"')],
  ["saved with semicolons", (text) => delimited(text, ";")],
  ["saved from a single column", (text) => text.replace(/^.*,.*$/gm, '"$&"')],
  ["copied from a single cell", (text) => `"${text.trimEnd()}"\n`],
  ["copied from a spreadsheet", (text) => delimited(text, "\t")],
  ["in Markdown", (text) => delimited(text, " | ", "|").replace("\n", "\n|:---|---|\n")],
  ["in Jira", (text) => delimited(text, "|", "|").replace(/.*/, (header) => header.replaceAll("|", "||"))],
];

describe.each(PACKINGS)("a table %s", (_, pack) => {
  const cells = WIDE_CELLS.map((row, index) => (index === 2 ? row.with(1, "Ready,SchedulingDisabled") : row));
  const inOrder = (...order) => table(...cells.map((row) => order.map((index) => row[index])));

  test.each([
    ["with every column", table(...cells)],
    ["with the version second", inOrder(0, 4, 1, 7, 8, 9)],
    ["with the version last", inOrder(0, 7, 8, 9, 1, 4)],
    ["with its columns reversed", inOrder(9, 8, 7, 6, 5, 4, 3, 2, 1, 0)],
  ])("%s", async (_, text) => {
    expect(await read(`${pack(text)}Server Version: v1.33.5\n`)).toMatchObject({ rows: ROWS, notices: [] });
  });

  test("is refused if a row has lost cells", async () => {
    const text = `${inOrder(0, 7, 8, 9, 1, 4)}web-2   v1.30.1\n`;
    expect((await refusalOf(pack(text))).message).toMatch(/the row of web-2/);
  });
});

test("a column of notes from a spreadsheet is left out", async () => {
  expect((await read(delimited(withColumn("NOTES", "do it last"), "\t"))).rows).toEqual(ROWS);
});

test("a version and a name may come in either order", async () => {
  const { rows } = await read("NAME    VERSION\nweb-1   v1.33.5\n");
  expect(rows).toHaveLength(1);
  expect(await read("VERSION   NAME\nv1.33.5   web-1\n")).toMatchObject({ rows });
});

test.each([
  ["another kind's table", "NAME   VERSION   STATUS   AGE\ndb     v1.2.3    Ready    5d\n"],
  ["another kind's CSV", "NAME,CHART,VERSION\nweb,web,v1.2.3\n"],
  ["a table of several clusters", "CLUSTER   NAME   ROLES    VERSION\nprod      a      <none>   v1.33.5\n"],
  ["moved columns that cannot be told apart", "NAME OS-IMAGE VERSION\nweb-1 Ubuntu 24.04.3 LTS v1.33.5\n"],
])("refuses %s", async (_, text) => {
  expect(await refusalOf(text)).toMatchObject({ status: 400 });
});
