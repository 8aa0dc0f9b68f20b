import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { unique } from "@/lib/core/common/collections";
import { Problem } from "@/lib/core/common/problem";
import { compareText, formatNumber, listOf } from "@/lib/core/common/text";
import { type FileInput, readFiles } from "@/lib/sources/file";
import { importedSource } from "@/lib/sources/file/imported-source";
import { MOST_FILES } from "@/lib/sources/file/limits";
import type { Sources } from "./open-sources";
import type { SharedOptions } from "./options";
import { withProgress } from "./terminal";

/** Reads the files and folders given to -f as one cluster, which is named after the first. */
export async function openFiles(
  filenames: readonly string[],
  { controlPlane, complete }: Pick<SharedOptions, "controlPlane" | "complete">,
): Promise<Sources> {
  const paths = unique(filenames);
  const inputs = (await Promise.all(paths.map(inputsAt))).flat();
  const clusters = await withProgress((onProgress) =>
    readFiles(inputs, { now: new Date(), controlPlane, complete, onProgress }),
  );
  return {
    origin: listOf(unique(inputs.map(({ name, folder }) => folder ?? name))),
    chosen: clusters.map((cluster) => importedSource(cluster.name ?? nameOfUnnamed(paths), cluster)),
    others: [],
  };
}

/** What a cluster is called whose files do not name it. */
export function nameOfUnnamed([first = "-"]: readonly string[]): string {
  return first === "-" ? "stdin" : basename(resolve(first));
}

async function inputsAt(path: string): Promise<FileInput[]> {
  if (path === "-") return [{ name: "standard input", stream: process.stdin }];
  if (!(await stat(path).catch(refuserOf(path))).isDirectory()) return [{ name: path, stream: bytesOf(path) }];

  // In a sentence, a folder called "." or ".." would read as punctuation.
  const folder = /^[.\\/]+$/.test(path) ? basename(resolve(path)) : path.replace(/[\\/]+$/, "");
  const inputs: FileInput[] = [];
  for await (const inner of filesUnder(path, "")) {
    inputs.push({ name: `${folder}/${inner}`, folder, stream: bytesOfFile(join(path, inner)) });
    if (inputs.length > MOST_FILES)
      throw badPath(path, `holds more files than the limit of ${formatNumber(MOST_FILES)}`);
  }
  if (inputs.length === 0) throw badPath(path, "is an empty folder");
  return inputs;
}

/** A hidden folder, or a link to one, is not entered. It is listed like a file, so that it is reported as skipped. */
async function* filesUnder(root: string, prefix: string): AsyncIterable<string> {
  const path = join(root, prefix);
  const entries = await readdir(path, { withFileTypes: true }).catch(refuserOf(path));
  for (const entry of entries.sort((a, b) => compareText(a.name, b.name))) {
    if (entry.isDirectory() && !entry.name.startsWith(".")) yield* filesUnder(root, `${prefix}${entry.name}/`);
    else yield prefix + entry.name;
  }
}

/** It is opened only when it is read, since a folder can hold more files than a process may have open. */
async function* bytesOf(path: string): AsyncIterable<Uint8Array> {
  yield* createReadStream(path);
}

/** Pipes, sockets and broken links count as empty: reading a pipe could wait for ever. */
async function* bytesOfFile(path: string): AsyncIterable<Uint8Array> {
  const isFile = await stat(path).then(
    (found) => found.isFile(),
    (error: NodeJS.ErrnoException) => error.code !== "ENOENT",
  );
  if (isFile) yield* bytesOf(path);
}

function refuserOf(path: string): (error: NodeJS.ErrnoException) => never {
  return ({ code }) => {
    throw badPath(path, code === "ENOENT" ? "does not exist" : `cannot be opened (${code})`);
  };
}

function badPath(path: string, cause: string): Problem {
  return new Problem("bad-file", `${path} ${cause}.`, "Check the path.");
}
