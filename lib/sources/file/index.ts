import { groupBy } from "@/lib/core/common/collections";
import { formatNumber, plural } from "@/lib/core/common/text";
import type { OnProgress } from "@/lib/sources/source";
import { assemble, type ImportedCluster } from "./assemble";
import { contentOf, type FileInput } from "./bytes";
import { Contents } from "./contents";
import { parseControlPlane } from "./control-plane";
import { type ReadFile, readFolder } from "./folder";
import { MIB } from "./limits";
import { linesOf } from "./lines";
import { scanFile } from "./scanner";

export type { FileInput, ImportedCluster };

export interface ReadOptions {
  readonly now: Date;
  /** The control plane's version as a person typed it. It overrides what the files say. */
  readonly controlPlane?: string;
  /** The user says that the files are full lists, from all namespaces and with no filter. */
  readonly complete?: boolean;
  readonly onProgress?: OnProgress;
}

/**
 * Reads kubectl's output, or Skewboard's CSV, into one cluster, or into one for each name in the CSV.
 * Bad input is a `Problem` that names the cause, the file and the line.
 * Given the contents of an earlier read, it adds to them.
 */
export async function readFiles(
  inputs: readonly FileInput[],
  options: ReadOptions,
  contents: Contents = new Contents(),
): Promise<ImportedCluster[]> {
  if (options.controlPlane !== undefined) contents.givenServer = parseControlPlane(options.controlPlane);
  const countBytes = progressMeter(contents, options.onProgress);

  const readFile: ReadFile = (input, onLine) => {
    contents.skipsCredentials = input.folder !== undefined;
    return scanFile(input.name, linesOf(input.name, contentOf(input, countBytes)), contents, onLine);
  };
  // What the user chose: each file by itself, and the files of each folder together.
  const chosen = groupBy(inputs, (input) => input.folder ?? input);
  for (const [choice, members] of chosen) {
    await (typeof choice === "string" ? readFolder(choice, members, contents, readFile) : readFile(choice));
  }

  const files = [...chosen.keys()].map((choice) => (typeof choice === "string" ? choice : choice.name));
  if (options.complete) for (const name of contents.present) contents.vouched.add(name);
  return assemble(contents, files, options.now);
}

/** Reports progress once for each MiB. */
function progressMeter(contents: Contents, onProgress: OnProgress | undefined): (bytes: number) => void {
  let total = 0;
  return (bytes) => {
    const before = Math.floor(total / MIB);
    total += bytes;
    const after = Math.floor(total / MIB);
    if (after === before) return;
    const nodes = contents.nodeCount > 0 ? `, ${plural(contents.nodeCount, "node")}` : "";
    onProgress?.(`${formatNumber(after)} MiB${nodes}`);
  };
}
