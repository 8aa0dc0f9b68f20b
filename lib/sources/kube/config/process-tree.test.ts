import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { killTree } from "./process-tree";

const SHELL_IN_SHELL = "sh -c 'sleep 60 & echo started; wait' & wait";

// A pipe closes only when every process that inherited it has ended.
test.each([
  ["in a group of its own", true, SHELL_IN_SHELL],
  ["in a group of its own, which it has left behind", true, "sleep 60 & echo started"],
  ["that shares our terminal", false, SHELL_IN_SHELL],
])("ends all that was started by a process %s", async (_what, detached, script) => {
  const child = spawn("sh", ["-c", script], { detached });
  await once(child.stdout, "data");
  const closed = once(child, "close");
  killTree(child, detached);
  await closed;
  expect(child.stdout.readableEnded).toBe(true);
});
