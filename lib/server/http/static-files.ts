import { readdirSync, readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { extname, join, sep } from "node:path";

const TYPES: Partial<Record<string, string>> = {
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".woff2": "font/woff2",
};

/**
 * Holds the scripts, styles and fonts of the build in `dir`, a megabyte or two, since sending them through Next
 * takes a tenth of a page's opening. Gives a function that answers a request for one, or else returns false.
 */
export function staticFiles(dir: string): (request: IncomingMessage, response: ServerResponse) => boolean {
  const root = join(dir, ".next/static");
  const files = new Map<string, { type: string; body: Buffer }>();
  for (const name of readdirSync(root, { recursive: true, encoding: "utf8" })) {
    const type = TYPES[extname(name)];
    if (type) files.set(`/_next/static/${name.replaceAll(sep, "/")}`, { type, body: readFileSync(join(root, name)) });
  }

  return ({ method, url = "" }, response) => {
    const file = method === "GET" && files.get(url);
    if (!file) return false;
    response.writeHead(200, {
      "Content-Type": file.type,
      "Content-Length": file.body.length,
      // A file's path changes with its content.
      "Cache-Control": "public, max-age=31536000, immutable",
    });
    response.end(file.body);
    return true;
  };
}
