import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["{lib,components}/**/*.test.ts"],
    setupFiles: ["lib/testing/setup.ts"],
    testTimeout: 30_000,
  },
});
