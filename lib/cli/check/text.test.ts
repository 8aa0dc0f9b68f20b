import { expect, test } from "vitest";
import { printable } from "@/lib/core/common/text";
import { nodesAt, readinessFor } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { checkText } from "./text";

const nodes = [...nodesAt(31, 34), rawNode("down", { ready: false }), rawNode("idle", { cordoned: true })];
const readiness = readinessFor({ nodes });
const textOf = (options = {}) => checkText(readiness, { paint: printable, width: 100, ...options });

test("what needs a person comes before the plan, and caveats after it", () => {
  expect(textOf().match(/^(Fix first|The plan handles|Plan|Warnings|For information|Not checked|Passed)\b/gm)).toEqual([
    "Fix first",
    "The plan handles",
    "Plan",
    "Warnings",
    "For information",
    "Not checked",
    "Passed",
  ]);
});

test.each([60, 100])("at %i columns only commands are wider, and they stay whole", (width) => {
  const commands = [
    ...readiness.plan.flatMap(({ command }) => command ?? []),
    ...readiness.pointOfNoReturn.backup.commands,
    ...readiness.checksAfter.flatMap((check) => check.commands),
  ].flatMap((command) => command.split("\n").map((line) => line.trim()));
  const lines = textOf({ width }).split("\n");
  expect(lines.filter((line) => line.length > width && !commands.includes(line.trim()))).toEqual([]);
  expect(lines.map((line) => line.trim())).toEqual(expect.arrayContaining(commands));
});

test("info is one line unless it is asked for", () => {
  const { message } = readiness.findings.find(({ severity }) => severity === "info");
  expect(textOf({ width: 1000 })).toMatch(/^For information: \d+ findings? needs? no action; --info lists them\.$/m);
  expect(textOf({ width: 1000 })).not.toContain(message);
  expect(textOf({ width: 1000, info: true })).toContain(message);
});

test("a blank line sets each of the plan's notes apart from the commands above it", () => {
  const [first, second] = readiness.checksAfter;
  expect(textOf({ width: 1000 })).toContain(`${first.commands.at(-1)}\n\n    ${second.text}`);
});
