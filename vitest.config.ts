import { defineConfig } from "vitest/config";

/** These take seconds by their nature: they fill size limits, try thousands of inputs, or wait on real timers. */
const SLOW = ["lib/**/{limits,damage,follow,moves}.test.ts", "{lib,components,e2e}/**/*.slow.test.ts"];

/** These replace modules or set V8's flags, so each needs a process of its own. */
const ISOLATED = ["lib/runtime/one-answer.test.ts", "lib/cli/{commands,contexts}.test.ts"];

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    setupFiles: ["lib/testing/setup.ts"],
    testTimeout: 30_000,
    // Loading every module anew for each file took longer than the tests. So a test must undo what it changes.
    isolate: false,
    pool: "threads",
    // By default one core is left idle, which on a small machine is half of it.
    maxWorkers: "100%",
    projects: [
      {
        extends: true,
        test: { name: "quick", include: ["{lib,components,e2e}/**/*.test.ts"], exclude: [...SLOW, ...ISOLATED] },
      },
      { extends: true, test: { name: "slow", include: SLOW } },
      { extends: true, test: { name: "isolated", include: ISOLATED, isolate: true, pool: "forks" } },
    ],
  },
});
