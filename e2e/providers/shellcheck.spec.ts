import { spawnSync } from "node:child_process";
import { expect, test } from "@playwright/test";
import { parseTarget } from "@/lib/core/assess/target";
import { filledIn } from "@/lib/core/report/filled-in";
import { toPlanScript } from "@/lib/core/report/plan-script";
import { readinessFor } from "@/lib/testing/clusters";
import { clustersWithPool } from "@/lib/testing/platforms";
import { ensureTool } from "../support/tools";

const GOALS = [
  { target: "1.36", roll: [] },
  { target: "1.34.12", roll: ["all"] },
  { target: "current", roll: ["all"] },
];

for (const [platform, cluster] of Object.entries(clustersWithPool("web"))) {
  test(`shellcheck has no warning for ${platform}`, () => {
    for (const { target, roll } of GOALS) {
      const readiness = readinessFor({ ...cluster, target: parseTarget(target), roll });
      // A step with a placeholder is only printed, so shellcheck would not see it.
      const values = readiness.placeholders.map(
        ({ name }) => [name, name.replace("PATCH", "9").toLowerCase()] as const,
      );
      const input = toPlanScript(filledIn(readiness, new Map(values)));
      expect(input).not.toContain("It cannot run until");
      const { status, stdout } = spawnSync(ensureTool("shellcheck"), ["--severity=warning", "-"], {
        input,
        encoding: "utf8",
      });
      expect({ target, status, stdout }).toEqual({ target, status: 0, stdout: "" });
    }
  });
}
