import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { dump } from "js-yaml";
import { expect, test } from "vitest";
import { judge } from "../file/testing/judge";
import { readManifests } from ".";

const type = { apiVersion: "flowcontrol.apiserver.k8s.io/v1beta3", kind: "FlowSchema" };
const old = { metadata: { name: "batch" }, ...type };
const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "db" }, stringData: { password: "hunter2" } };
const yaml = `# Source: chart/templates/all.yaml\n---\n${dump(secret)}---\n\n${dump(old)}`;
const json = (value: unknown) => JSON.stringify(value, null, "\t");

const file = (name: string, content: string | Buffer, folder?: string) => ({
  name,
  folder,
  stream: Readable.from([Buffer.from(content)]),
});
const read = (content: string | Buffer) => readManifests("m", [file("m", content)]);
const inFolder = (files: Record<string, string>) =>
  readManifests(
    "chart",
    Object.entries(files).map(([name, content]) => file(`chart/${name}`, content, "chart")),
  );
const lineOf = (text: string) => text.split("\n").findIndex((line) => line.includes(type.apiVersion)) + 1;

const FORMS = {
  documents: yaml,
  "Windows line ends": yaml.replaceAll("\n", "\r\n"),
  "non-breaking spaces": yaml.replaceAll(" ", "\u00a0"),
  "a non-breaking space after a colon in a value": `${yaml}note: see:\u00a0here\n`,
  "a code fence": `\`\`\`yaml\n${yaml}\`\`\`\n`,
  "a List": dump({ apiVersion: "v1", kind: "List", items: [secret, old] }),
  "a typed list": dump({ ...type, kind: "FlowSchemaList", items: [{ metadata: old.metadata }] }),
  "a JSON List": json({ items: [secret, old], kind: "List" }),
  "a JSON array": json([secret, old]),
  "JSON objects in a row": `${json(secret)}\n${json(old)}\n`,
  "flow style": dump(old, { flowLevel: 0 }),
  "other tags": `${yaml}spec: !Ref { a: !!binary aGk= }\n`,
};

test.each(Object.entries(FORMS))("%s: the object is named by the line of its apiVersion", async (_, text) => {
  const place = `m:${lineOf(text)}`;
  const expected = [{ ...type, namespace: null, name: "batch", place, retiredVolumes: [] }];
  const utf16 = Buffer.from(`\ufeff${text}`, "utf16le");
  for (const saved of [text, `\ufeff${text}`, utf16, gzipSync(text)])
    expect((await read(saved)).manifests).toEqual(expected);
});

test("a pod template's retired volume types are kept, wherever its kind has it", async () => {
  const spec = {
    volumes: [{ name: "a", gitRepo: { repository: "https://user:hunter2@example.com" } }, { emptyDir: {} }],
  };
  const objects = [
    { apiVersion: "v1", kind: "Pod", spec },
    { apiVersion: "apps/v1", kind: "Deployment", spec: { template: { spec } } },
    { apiVersion: "batch/v1", kind: "CronJob", spec: { jobTemplate: { spec: { template: { spec } } } } },
    { apiVersion: "apps/v1", kind: "Deployment", spec: { template: "odd", volumes: 7 } },
  ];
  const { manifests } = await read(json(objects));
  expect(manifests.map(({ kind, retiredVolumes }) => `${kind} ${retiredVolumes}`)).toEqual([
    "Pod gitRepo",
    "Deployment gitRepo",
    "CronJob gitRepo",
  ]);
  expect(JSON.stringify(manifests)).not.toContain("hunter2");
});

test("a folder's templates are skipped and counted, and its other files passed over", async () => {
  const template = `{{- if .Values.old }}\n${dump(old)}{{- end }}\n`;
  const { manifests, summary } = await inFolder({
    "Chart.yaml": "apiVersion: v2\nname: chart\n",
    "README.md": dump(old),
    "rendered.yml": yaml,
    "templates/old.yaml": template,
    "tsconfig.json": "{ // a comment",
  });
  expect(manifests.map(({ place }) => place)).toEqual([`chart/rendered.yml:${lineOf(yaml)}`]);
  expect(summary).toBe("chart: read 2 objects, and skipped 1 template that is not YAML (chart/templates/old.yaml).");
  await expect(inFolder({ "templates/old.yaml": template })).rejects.toThrow(
    "holds no Kubernetes object, only 1 template",
  );
});

test("what cannot be judged is refused, without quoting it", async () => {
  await expect(read("")).rejects.toThrow("m holds no Kubernetes object.");
  await expect(read("apiVersion: v1\nkind: Secret\ndata: *hunter2\n")).rejects.toThrow(
    /^m, line 3: this is not valid YAML or JSON\.$/,
  );
  await expect(read("&list\nkind: List\nitems: [*list]\n")).rejects.toThrow("holds no Kubernetes object");
});

const anchored = `kind: List\nitems:\n- metadata: &shared { name: a }\n  kind: Service\n  apiVersion: v1\n- ${dump(old).replace(/\n(?=.)/g, "\n  ")}`;

test.each([
  ["YAML", `# Source: all.yaml\n${dump({ ...type, ...old })}`],
  ["YAML with the apiVersion last", `---\n\n${dump({ kind: type.kind, ...old })}`],
  ["a YAML List", dump({ apiVersion: "v1", kind: "List", items: [old] })],
  ["a YAML List with an anchor", anchored],
  ["a typed list", dump({ kind: "FlowSchemaList", apiVersion: type.apiVersion, items: [{ metadata: old.metadata }] })],
  ["a JSON object", json(old)],
  ["a JSON List", json({ kind: "List", items: [old] })],
  ["a JSON array of Lists", json([{ kind: "List", items: [old] }])],
  ["a typed list in JSON", json({ items: [{ metadata: old.metadata }], ...type, kind: "FlowSchemaList" })],
])("a manifest in %s among the files of -f is judged too, and named by the same line", async (_, text) => {
  const { verdict, findings } = await judge(["NAME VERSION\na v1.31.1\n", text], { controlPlane: "1.31" });
  expect(verdict).toBe("blocked");
  expect(findings[0].objects).toEqual([
    { kind: "FlowSchema", namespace: null, name: "batch" },
    { kind: "Manifest", namespace: null, name: `b.txt:${lineOf(text)}` },
  ]);
  expect((await read(text)).manifests[0].place).toBe(`m:${lineOf(text)}`);
});

test("a removed volume type in a manifest among the files of -f is judged too", async () => {
  const spec = { template: { spec: { volumes: [{ name: "code", gitRepo: {} }] } } };
  const text = dump({ apiVersion: "apps/v1", kind: "DaemonSet", metadata: { name: "clone" }, spec });
  const { findings } = await judge(["NAME VERSION\na v1.32.1\n", text], { controlPlane: "1.32" });
  expect(findings).toContainEqual(expect.objectContaining({ rule: "removed-api", subject: "gitRepo volumes" }));
});

test("a hidden folder is not read", async () => {
  expect((await inFolder({ ".cache/old.yaml": yaml, "secret.yaml": dump(secret) })).manifests).toEqual([]);
});
