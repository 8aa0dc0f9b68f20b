import type { LaunchOptions } from "@playwright/test";
import { findTool } from "./tools";

/** Chromium as tests, the benchmark and screenshots run it: it calls no one by itself. */
export function launchOptions(): LaunchOptions {
  return {
    executablePath: findTool("chromium") ?? undefined,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  };
}
