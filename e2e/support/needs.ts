import { test } from "@playwright/test";
import { findTool, howToGet, type Tool } from "./tools";

/** What `TestCluster.start` runs, for `needs(...clusterTools(34))`. */
export function clusterTools(...minors: number[]): Tool[] {
  return ["etcd", "openssl", ...minors.map((minor) => `kube-apiserver-1.${minor}` as const)];
}

/** Skips the file, group or test that calls it if a tool is missing. In CI it fails instead. */
export function needs(...tools: Tool[]): void {
  const advice = tools.filter((tool) => !findTool(tool)).map(howToGet);
  if (advice.length > 0 && process.env.CI) throw new Error(advice.join("\n"));
  test.skip(advice.length > 0, advice.join("\n"));
}
