// Makes a pin: has a build produce the files that its users keep, and records its answers about them.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { loadAll } from "js-yaml";
import { BUNDLED_LIFECYCLE } from "@/lib/core/platforms/bundled-dates";
import { type PolicyRule, TestCluster } from "../support/cluster";
import { type RunOptions, runSkewboard } from "../support/skewboard";
import { ensureTool } from "../support/tools";
import { AS_OF, askChart, askCommands, askRoutes, entryOf, runHelm, serveForRoutes, serveHistory } from "./ask";
import { allowDocumentedNulls } from "./nullable";
import { pinOf } from "./pin";
import { CHART, COMMANDS, historyCommands, historyRoutes, ROUTES } from "./questions";
import { addBlockers, finishUpgrade, setUpReady } from "./scene";

export async function record(checkout: string, folder: string): Promise<void> {
  const save = (name: string, content: string | Buffer): void =>
    writeFileSync(path.join(folder, name), name.endsWith(".gz") ? gzipSync(content, { level: 9 }) : content);
  const saveJson = (name: string, value: unknown): void => save(name, JSON.stringify(value));
  const run = async (args: string[], env: RunOptions["env"] = {}): Promise<string> => {
    const { code, stdout, stderr } = await runSkewboard(args, { entry: entryOf(checkout), cwd: folder, env });
    if (code !== 0) throw new Error(`skewboard ${args.join(" ")} exited with ${code}:\n${stdout}${stderr}`);
    return stdout;
  };

  cpSync(path.join(import.meta.dirname, "inputs"), folder, { recursive: true });
  const role = roleOf(checkout, folder);
  saveJson("role.json", role);

  const cluster = await TestCluster.start();
  const live = { KUBECONFIG: cluster.kubeconfig, SKEWBOARD_DATA_DIR: cluster.dir };
  /** Gives the time that history has for it. */
  const takeSnapshots = async (name: string): Promise<string> => {
    save(name, await run(["snapshot"], live));
    return /\d{4}-\S+Z/.exec(await run(["snapshot", "--save", ...AS_OF], live))?.[0] ?? "";
  };
  const recorded = { ready: "", blocked: "" };
  try {
    const controllers = cluster.startControllers();
    await setUpReady(cluster, controllers);
    await cluster.grant("alice", role);
    await run(["check", ...AS_OF], { KUBECONFIG: cluster.kubeconfigFor({ user: "alice" }) });
    save("ready.txt.gz", await collect(checkout, cluster, "admin"));
    await cluster.grant("bob", [{ verbs: ["list"], resources: ["nodes"] }]);
    save("unknown.txt.gz", await collect(checkout, cluster, "bob"));
    save("table.txt", await cluster.kubectl("get", "nodes", "-o", "wide"));
    recorded.ready = await takeSnapshots("ready.json.gz");
    await addBlockers(cluster, controllers);
    save("blocked.txt.gz", await collect(checkout, cluster, "admin"));
    recorded.blocked = await takeSnapshots("blocked.json.gz");
    save("history.sqlite.gz", readFileSync(path.join(cluster.dir, "history.sqlite")));
    await finishUpgrade(cluster);
    save("upgraded.txt.gz", await collect(checkout, cluster, "admin"));

    await withDatesMirror((url) => run(["lifecycle", "update", "--from", url], { SKEWBOARD_DATA_DIR: cluster.dir }));
    save("lifecycle.json.gz", readFileSync(path.join(cluster.dir, "lifecycle.json")));
  } finally {
    await cluster.stop();
  }
  save("nodes.csv", await run(["nodes", "-f", "blocked.txt.gz", "-o", "csv", ...AS_OF]));

  const commands = await pinOf([...COMMANDS, ...historyCommands(recorded)], askCommands(checkout, folder));
  saveJson("commands.json", allowDocumentedNulls(commands, checkout));
  saveJson("chart.json", await pinOf(CHART, askChart(checkout, folder)));
  const server = await serveForRoutes(checkout, folder);
  const routes = await pinOf(ROUTES, askRoutes(server, folder)).finally(server.stop);
  saveJson("routes.json", allowDocumentedNulls(routes, checkout));
  const pastServer = await serveHistory(checkout, folder);
  const past = await pinOf(historyRoutes(recorded), askRoutes(pastServer, folder)).finally(pastServer.stop);
  saveJson("history.json", allowDocumentedNulls(past, checkout));
}

/** What the chart's service account may do in the whole cluster. */
function roleOf(checkout: string, folder: string): PolicyRule[] {
  const { stdout } = runHelm(checkout, folder, ["template", "skewboard", "--set", "image.repository=skewboard"]);
  const objects = loadAll(stdout) as ({ kind: string; rules: PolicyRule[] } | null)[];
  return objects.flatMap((object) => (object?.kind === "ClusterRole" ? object.rules : []));
}

/** Runs the release's collect script. */
async function collect(checkout: string, cluster: TestCluster, user: string): Promise<Buffer> {
  const { stdout: script } = await runSkewboard(["collect"], { entry: entryOf(checkout) });
  const cwd = mkdtempSync(path.join(cluster.dir, "collect-"));
  symlinkSync(ensureTool("kubectl-1.34"), path.join(cwd, "kubectl"));
  const PATH = `${cwd}${path.delimiter}${process.env.PATH}`;
  const env = { ...process.env, PATH, HOME: cwd, KUBECONFIG: cluster.kubeconfigFor({ user }) };
  await promisify(execFile)("sh", ["-c", script], { cwd, env });
  return readFileSync(path.join(cwd, "cluster.txt"));
}

/** The mirror moves one date to a made-up day, by which a test can tell that the stored file is in use. */
export const MIRRORED_END = { product: "ubuntu", cycle: "24.04", end: "2033-03-03" };

async function withDatesMirror(use: (url: string) => Promise<unknown>): Promise<void> {
  const server = createServer(({ url = "" }, response) => {
    const name = path.basename(url);
    const releases = (BUNDLED_LIFECYCLE.products[name] ?? []).map(({ cycle, released, end, extendedEnd }) => ({
      name: cycle,
      releaseDate: released,
      eolFrom: name === MIRRORED_END.product && cycle === MIRRORED_END.cycle ? MIRRORED_END.end : end,
      eoesFrom: extendedEnd,
    }));
    response.end(JSON.stringify({ schema_version: "1.2.1", result: { name, releases } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`).finally(() => server.close());
}
