// Holds this build to what each release answered. A folder named after a version is that release's pin.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "../support/fixtures";
import { controllerTools, needs } from "../support/needs";
import { ROOT, runSkewboard } from "../support/skewboard";
import { AS_OF, askChart, askCommands, askRoutes, serveForRoutes, serveHistory } from "./ask";
import { CORRECTIONS } from "./corrections";
import { type Ask, breaks, corrected, pinOf } from "./pin";
import { MIRRORED_END } from "./record";
import { setUpReady } from "./scene";

for (const version of readdirSync(import.meta.dirname).filter((name) => /^\d/.test(name))) {
  const folder = path.join(import.meta.dirname, version);
  const read = (name: string) => JSON.parse(readFileSync(path.join(folder, name), "utf8"));
  const changes = CORRECTIONS.filter(({ releases }) => releases.includes(version)).flatMap(({ changes }) => changes);
  const breaksOf = async (name: string, ask: Ask) =>
    breaks(corrected(read(name), changes), await pinOf(Object.keys(read(name).answers), ask));

  test.describe(`as in ${version}`, () => {
    test("commands take the same flags and files, and give the same fields, verdicts and exit codes", async () => {
      expect(await breaksOf("commands.json", askCommands(ROOT, folder))).toEqual([]);
    });

    test("routes take the same parameters, and give the same fields, columns and metrics", async () => {
      const server = await serveForRoutes(ROOT, folder);
      try {
        expect(await breaksOf("routes.json", askRoutes(server, folder))).toEqual([]);
        // This parameter holds the file's size, so it cannot be written into a question.
        const table = path.join(folder, "table.txt");
        const upload = `POST /api/v1/imports?file=${statSync(table).size}:nodes.txt < table.txt`;
        expect((await askRoutes(server, folder)(upload)).facts).toEqual(["201 application/json"]);
      } finally {
        await server.stop();
      }
    });

    if (existsSync(path.join(folder, "history.json"))) {
      test("the stored history gives the same past through the routes", async () => {
        const server = await serveHistory(ROOT, folder);
        expect(await breaksOf("history.json", askRoutes(server, folder)).finally(server.stop)).toEqual([]);
      });
    }

    test("the chart takes the same values, and uses them", async () => {
      needs("helm");
      expect(await breaksOf("chart.json", askChart(ROOT, folder))).toEqual([]);
    });

    test("the stored support dates are used", async () => {
      const dataDir = test.info().outputPath("data");
      mkdirSync(dataDir);
      // A build rightly prefers its own dates to an older file, so the file's day is moved ahead.
      const stored = gunzipSync(readFileSync(path.join(folder, "lifecycle.json.gz"))).toString();
      writeFileSync(path.join(dataDir, "lifecycle.json"), stored.replace(/"asOf": "\d{4}/, '"asOf": "2096'));
      const options = { cwd: folder, env: { SKEWBOARD_DATA_DIR: dataDir } };
      const { stdout } = await runSkewboard(["check", "-f", "ready.txt.gz", "-o", "json", ...AS_OF], options);
      expect(JSON.parse(stdout).results[0]).toMatchObject({
        supportDatesAsOf: expect.stringMatching(/^2096-/),
        support: expect.arrayContaining([expect.objectContaining({ component: "os", end: MIRRORED_END.end })]),
      });
    });

    test("with the chart's role the verdict is unknown, and ready once what it lists is granted", async ({
      startCluster,
    }) => {
      needs(...controllerTools(34));
      const cluster = await startCluster();
      await setUpReady(cluster, cluster.startControllers());
      await cluster.grant("alice", read("role.json"));
      const source = ["--kubeconfig", cluster.kubeconfigFor({ user: "alice" }), "--context", "test"];
      const check = async () => {
        const { code, stdout } = await runSkewboard(["check", ...source, "-o", "json", ...AS_OF]);
        return { code, ...JSON.parse(stdout).results[0] };
      };
      const before = await check();
      expect(before).toMatchObject({ code: 3, verdict: "unknown" });
      const listed = before.missingEvidence.map(({ permission }) => {
        const [, resource, group = ""] = /^list ([a-z]+)(?:\.(\S+))?/.exec(permission) ?? [];
        return { verbs: ["list"], apiGroups: [group], resources: [resource] };
      });
      await cluster.grant("alice", [...read("role.json"), ...listed]);
      expect(await check()).toMatchObject({ code: 0, verdict: "ready", target: "1.35" });
    });
  });
}
