import { expect, test } from "vitest";
import { badge, list, section, table } from "@/lib/core/report/document/model";
import { blockLines } from "./document-text";

const paint = (text, style) => (style === "red" ? `<${text}>` : text);

test("a table wraps its last column, and a row has its badge's colour", () => {
  const rows = [
    ["Nodes", badge("Failed", "bad"), "Three nodes run a version that is short of the target."],
    ["", "", "One is not ready."],
  ];
  expect(blockLines(section("Checks", table(["Check", "Result", "Detail"], rows)), { paint, width: 50 })).toEqual([
    "",
    "Checks",
    "  CHECK  RESULT  DETAIL",
    "  <Nodes>  <Failed>  <Three nodes run a version that is>",
    "                 <short of the target.>",
    "                 One is not ready.",
  ]);
});

test("a cluster's text cannot control the terminal", () => {
  const text = "a\u001b[2J\nb";
  const lines = blockLines([...list([text]), ...table(["A", "B"], [[text, text]])], { paint, width: 100 });
  expect(lines.filter((line) => line.includes("\u001b") || line.includes("\n"))).toEqual([]);
});
