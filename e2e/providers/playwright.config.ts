import os from "node:os";
import { defineConfig } from "@playwright/test";

const addresses = Object.values(os.networkInterfaces()).flat();
if (addresses.some((address) => !address?.internal)) {
  throw new Error("These tests run cloud CLIs, so they must have no network. Start them with npm run test:providers.");
}

export default defineConfig({
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 600_000,
  reporter: "list",
  outputDir: "../../test-results/providers",
});
