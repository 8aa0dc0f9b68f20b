import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
import { annotations, commandLine, flag, labels, some, text, texts } from "../fields";
import { isResourceKind } from "../kind";
import { KINDS } from "../registry";
import { collectScript } from "./script";
import { merged, type Shape, shapeOf } from "./shape";

/** "spec.containers[].image", for each value of which something is saved. */
function pathsOf(shape: Shape, path: string = ""): string[] {
  if (typeof shape === "string") return [shape === "all" ? path : `${path} (${shape})`];
  if ("each" in shape) return pathsOf(shape.each, `${path}[]`);
  return [...shape.fields].flatMap(([key, inner]) => pathsOf(inner, path ? `${path}.${key}` : key));
}

test("what is saved follows from the schema", () => {
  const schema = some({
    ready: flag,
    labels,
    items: z.array(some({ names: texts, args: commandLine })),
    tickets: z.record(text, some({ node: text })),
    volume: z.looseObject({ claim: text.nullish() }).transform(Object.keys),
  });
  expect(pathsOf(shapeOf(schema))).toEqual([
    "ready",
    "labels",
    "items[].names",
    "items[].args (flags)",
    "tickets.*.node",
    "volume.claim",
    "volume.* (outline)",
  ]);
});

test("kinds that share a list save the fields of both", () => {
  const shapes = [some({ spec: some({ a: text }) }), some({ spec: some({ b: text }) })].map(shapeOf);
  expect(pathsOf(shapes.reduce(merged))).toEqual(["spec.a", "spec.b"]);
});

test("an annotation that is not collected is not read live either", () => {
  const given = { "kubernetes.io/config.mirror": "1", "kubeadm.kubernetes.io/x": "2", "example.com/token": "3" };
  expect(Object.values(annotations.parse(given))).toEqual(["1", "2"]);
});

test("no kind saves the whole of a field that often holds secrets", () => {
  const paths = Object.values(KINDS).flatMap((kind) => (isResourceKind(kind) ? pathsOf(shapeOf(kind.fields)) : []));
  expect(paths).toContain("spec.containers[].image");
  const risky =
    /\b(env|envFrom|args|command|annotations|volumeAttributes|mountOptions|data|url|httpHeaders)(\[\]\.\w+)?$/;
  expect(paths.filter((path) => risky.test(path))).toEqual([]);
});

test("no two templates share a name", () => {
  const names = collectScript("1.0.0").match(/^ {2}keep \S+/gm) ?? [];
  expect(names).toContain("  keep Pod");
  expect(names).toEqual([...new Set(names)]);
});

test("what a failing kubectl prints stays out of the file, which says that the read failed", () => {
  const cwd = mkdtempSync(join(tmpdir(), "skewboard-collect-"));
  const kubectl = 'kubectl() { case $* in *template*) echo "raw data was: hunter2"; return 1 ;; esac; }';
  execFileSync("sh", { cwd, input: `${kubectl}\n${collectScript("1.0.0")}`, stdio: "pipe" });
  const [files, text] = [readdirSync(cwd), readFileSync(join(cwd, "cluster.txt"), "utf8")];
  rmSync(cwd, { recursive: true });
  expect(files).toEqual(["cluster.txt"]);
  expect(text).toContain("# skewboard: failed pods\n");
  expect(text).not.toContain("hunter2");
});

test("a context's name stays one word, whatever it holds", () => {
  const flag = "--context=it's $(echo odd); `x`";
  const wrapper = /^kubectl\(\).*$/m.exec(collectScript("1.0.0", [flag]))?.[0];
  const shown = wrapper?.replace("command kubectl", "printf '%s\\n'");
  expect(execFileSync("sh", ["-c", `${shown}\nkubectl get`], { encoding: "utf8" })).toBe(`${flag}\nget\n`);
});
