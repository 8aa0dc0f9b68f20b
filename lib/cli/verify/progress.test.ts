import { expect, test, vi } from "vitest";
import { rawNode } from "@/lib/testing/objects";
import { verificationFor } from "@/lib/testing/rollouts";
import { ProgressDisplay } from "./progress";

const held = verificationFor({ nodes: [rawNode("a"), rawNode(`b\u001b[2J${"b".repeat(200)}`, { cordoned: true })] });

function displayOn(stream) {
  const written: string[] = [];
  return { written, display: new ProgressDisplay({ ...stream, write: (text) => written.push(text) }) };
}

test("on a terminal it fits the window, and erases just the lines that it drew", () => {
  vi.stubEnv("TERM", "xterm");
  const { written, display } = displayOn({ isTTY: true, columns: 60, rows: 10 });
  display.show([held], 0);
  display.clear();
  const lines = written[0].trimEnd().split("\n");
  expect(lines).toHaveLength(9);
  expect(lines).toContain("[###############...............] 1/2");
  expect(lines.filter((line) => line.length >= 60 || line.includes("\u001b"))).toEqual([]);
  expect(written[1]).toBe("\u001b[9A\r\u001b[J");
  vi.unstubAllEnvs();
});

test("a log gets an entry when something changes, and once a minute", () => {
  const { written, display } = displayOn({ isTTY: false });
  for (const seconds of [0, 3, 59, 61]) display.show([held], seconds * 1000);
  display.show([verificationFor({ server: "v1.33.5" })], 64_000);
  expect(written.map((entry) => entry.split("]")[0])).toEqual(["[0 s", "[61 s", "[64 s"]);
});
