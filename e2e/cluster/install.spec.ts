import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import lock from "../../package-lock.json" with { type: "json" };
import { AS_OF, expect, test } from "../support/fixtures";
import { needs } from "../support/needs";
import { CLEAN_ENV, ownDataFolder, ROOT } from "../support/skewboard";
import { ensureTool } from "../support/tools";

needs("kubectl-1.34");
const exec = promisify(execFile);
// What npm ci has just cached is all that an install needs.
const NPM_ENV = { ...process.env, npm_config_offline: "true", npm_config_audit: "false" };
// Offline, npm cannot choose versions, so it is given ours. It still installs only those that Skewboard asks for.
const RUNTIME_LOCK = {
  lockfileVersion: lock.lockfileVersion,
  packages: { ...Object.fromEntries(Object.entries(lock.packages).filter(([, entry]) => !("dev" in entry))), "": {} },
};
const run = (cwd: string, program: string, ...args: string[]) =>
  exec(program, args, { cwd, env: NPM_ENV, maxBuffer: 2 ** 26 });

/** The working tree as a repository of its own, so that no install rebuilds the dist/ that other tests run. */
async function copyCheckout(to: string) {
  const { stdout } = await run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of stdout.split("\0"))
    if (file && existsSync(path.join(ROOT, file))) cpSync(path.join(ROOT, file), path.join(to, file));
  await run(
    to,
    "sh",
    "-c",
    "git init -q && git add -A && git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm copy",
  );
}

const SPECS = {
  "the tarball from npm pack": async (checkout: string) => {
    // The test command has run the build that prepare would.
    cpSync(path.join(ROOT, "dist"), path.join(checkout, "dist"), { recursive: true });
    await run(checkout, "npm", "pkg", "delete", "scripts.prepare");
    return path.join(checkout, (await run(checkout, "npm", "pack", "--silent")).stdout.trim());
  },
  "a git URL": async (checkout: string) => `git+file://${checkout}`,
};

const contentsOf = (dir: string) =>
  readdirSync(dir, { recursive: true, encoding: "utf8" }).map(
    (file) => `${file} ${statSync(path.join(dir, file)).mtimeMs}`,
  );

for (const [name, specOf] of Object.entries(SPECS)) {
  test(`installed from ${name}, it works from anywhere, keeps history and leaves itself as it is`, async ({
    serve,
    request,
    startCluster,
  }) => {
    test.setTimeout(600_000);
    const dir = mkdtempSync(path.join(os.tmpdir(), "skewboard-install-"));
    const [checkout, project] = [path.join(dir, "checkout"), path.join(dir, "project")];
    try {
      await copyCheckout(checkout);
      mkdirSync(project);
      writeFileSync(path.join(project, "package.json"), "{}");
      writeFileSync(path.join(project, "package-lock.json"), JSON.stringify(RUNTIME_LOCK));
      await run(project, "npm", "install", await specOf(checkout));
      rmSync(checkout, { recursive: true });
      await run(dir, "chmod", "-R", "a-w", project);
      const before = contentsOf(project);

      expect(existsSync(path.join(project, "node_modules/skewboard/dist/THIRD-PARTY-LICENSES.txt"))).toBe(true);

      const bin = path.join(project, "node_modules/.bin");
      const options = { cwd: os.tmpdir(), env: { ...CLEAN_ENV, PATH: `${bin}${path.delimiter}${process.env.PATH}` } };
      expect((await exec("skewboard", ["nodes", "--demo"], options)).stdout).toContain("4 of 248 nodes");
      const check = exec(ensureTool("kubectl-1.34"), ["skewboard", "check", "--demo", ...AS_OF], options);
      await expect(check).rejects.toMatchObject({ code: 1, stdout: expect.stringContaining("Ready for 1.36.") });

      const { url, output } = await serve([], { entry: path.join(bin, "skewboard") });
      const html = await (await request.get(url)).text();
      const assets = [...html.matchAll(/(?:href|src)="(\/[^"]+\.(css|js))"/g)];
      expect(new Set(assets.map((match) => match[2]))).toEqual(new Set(["css", "js"]));
      for (const [, asset] of assets) await expect(await request.get(url + asset)).toBeOK();
      expect((await request.post(`${url}/api/v1/imports`, { data: "a Ready <none> 1d v1.34.1\n" })).status()).toBe(201);

      const { kubeconfig } = await startCluster();
      const withHistory = { ...options, env: { ...options.env, ...ownDataFolder(), KUBECONFIG: kubeconfig } };
      const [, savedAt] = /at (\S+),/.exec((await exec("skewboard", ["snapshot", "--save"], withHistory)).stdout);
      const past = await exec("skewboard", ["nodes", "--at", savedAt, "-o", "json"], withHistory);
      expect(JSON.parse(past.stdout).clusters).toMatchObject([{ name: "test", state: "ready" }]);
      expect(
        before.filter((file) => file.includes("binding.gyp")),
        "nothing needs a compiler",
      ).toEqual([]);

      expect(output.stderr).toBe("");
      // Root ignores file modes, so the folder is also compared.
      expect(contentsOf(project)).toEqual(before);
    } finally {
      await run(dir, "chmod", "-R", "u+w", dir);
      rmSync(dir, { recursive: true });
    }
  });
}
