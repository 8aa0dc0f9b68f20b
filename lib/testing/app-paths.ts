import { readdirSync } from "node:fs";
import path from "node:path";
import { SCREEN_ROUTES } from "@/lib/server/routes/screens";

/** The path of every page and route, so that a new one is tested without being listed. */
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
    .concat([...SCREEN_ROUTES.keys()].map((route) => route.slice(route.indexOf("/"))))
    .sort();
}
