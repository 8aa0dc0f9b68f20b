// Builds dist/, the one folder that the package and the image hold. With --cli-only it leaves the pages as they are.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build, type Metafile, type Plugin } from "esbuild";
import { filesBundledBy, filesBundledByNext, licenceList } from "./licences";

/** The client's generated index brings in every API model, and does not say that unused ones may be dropped. */
const dropUnusedKubernetesModels: Plugin = {
  name: "drop-unused-kubernetes-models",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\./ }, ({ path, resolveDir }) =>
      /client-node.dist.gen/.test(resolveDir) ? { path: join(resolveDir, path), sideEffects: false } : undefined,
    ),
};

async function buildCommandLine(): Promise<Metafile[]> {
  rmSync("dist/cli", { recursive: true, force: true });
  const program = await build({
    metafile: true,
    entryPoints: {
      main: "lib/cli/main.ts",
      "import-process": "lib/uploads/import-process.ts",
      "judging-worker": "lib/runtime/workers/worker.ts",
    },
    outdir: "dist/cli",
    bundle: true,
    splitting: true,
    minify: true,
    platform: "node",
    format: "esm",
    target: "node20",
    legalComments: "linked",
    // It loads native code for the machine that it runs on, so it is installed beside dist/.
    external: ["libsql"],
    alias: {
      // The Kubernetes client's node-fetch falls back on this only where Node has no URL. It is a third of that chunk.
      "whatwg-url": "node:url",
      // Only UTF-8 and UTF-16 are decoded. The full module adds 150 kB of tables for East Asian encodings.
      "@exodus/bytes/encoding.js": "@exodus/bytes/encoding-lite.js",
    },
    plugins: [dropUnusedKubernetesModels],
    // CommonJS dependencies require Node's own modules.
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
  });
  const launcher = await build({
    metafile: true,
    entryPoints: ["lib/cli/launcher.ts"],
    outfile: "dist/skewboard.cjs",
    bundle: true,
    platform: "node",
    target: "es2015",
    supported: { "dynamic-import": true },
    banner: { js: "#!/usr/bin/env node" },
    plugins: [
      {
        name: "main-stays-apart",
        setup: (bundler) =>
          bundler.onResolve({ filter: /^\.\/main$/ }, () => ({ path: "./cli/main.js", external: true })),
      },
    ],
  });
  chmodSync("dist/skewboard.cjs", 0o755);
  // Copied alone into an image, dist/ has no package.json above it.
  writeFileSync("dist/cli/package.json", '{ "type": "module" }\n');
  return [program.metafile, launcher.metafile];
}

function buildPages(): void {
  const next = createRequire(import.meta.url).resolve("next/dist/bin/next");
  execFileSync(process.execPath, [next, "build"], {
    stdio: "inherit",
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" },
  });
  rmSync("dist/web", { recursive: true, force: true });
  cpSync(".next/standalone", "dist/web", { recursive: true, dereference: true });
  cpSync(".next/static", "dist/web/.next/static", { recursive: true });
  dropSourceMaps("dist/web/.next/static/chunks");
  // Next's own server.js is removed, since it would serve the pages with no access gate in front of them.
  rmSync("dist/web/server.js");
}

/** The browser's source maps are made only for the list of licences, and are larger than the code itself. */
function dropSourceMaps(folder: string): void {
  for (const name of readdirSync(folder)) {
    const file = join(folder, name);
    if (name.endsWith(".map")) rmSync(file);
    else writeFileSync(file, readFileSync(file, "utf8").replace(/\n\/[/*]# sourceMappingURL=\S+\s*$/, "\n"));
  }
}

if (process.argv.includes("--cli-only")) {
  await buildCommandLine();
} else {
  buildPages();
  const bundles = await buildCommandLine();
  const files = [...bundles.flatMap(filesBundledBy), ...filesBundledByNext()];
  writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licenceList(files));
}
