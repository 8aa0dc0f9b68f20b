import { readdirSync } from "node:fs";
import path from "node:path";

/** The path of every page and route in app/, so that a new one is tested without being listed. */
export function appPaths(): string[] {
  return readdirSync(path.join(import.meta.dirname, "../../app"), { recursive: true, encoding: "utf8" })
    .filter((file) => /(^|\/)(page|route)\.tsx?$/.test(file))
    .map((file) =>
      path.join(
        "/",
        path
          .dirname(file)
          .replace(/\(\w+\)/g, "")
          .replace(/\[.*\]/, "anything"),
      ),
    )
    .sort();
}
