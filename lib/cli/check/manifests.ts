import { unique } from "@/lib/core/common/collections";
import type { ManifestReading } from "@/lib/core/evidence/manifest";
import { readManifests } from "@/lib/sources/manifests";
import { inputsAt } from "../open-files";
import { badUsage } from "../options";
import type { CheckOptions } from "./command";

/** Reads what each --manifests names. */
export async function openManifests({
  manifests: paths = [],
  filename,
  nodesOnly,
}: CheckOptions): Promise<ManifestReading[]> {
  if (nodesOnly) throw badUsage("--nodes-only would leave the manifests unjudged.", "Drop one of the two flags.");
  if (paths.includes("-") && filename?.includes("-")) {
    throw badUsage("-f and --manifests cannot both read standard input.", "Give one of them a file.");
  }
  const readings: ManifestReading[] = [];
  for (const path of unique(paths)) {
    // Findings locate a manifest as PATH:LINE, so standard input needs a one-word name.
    const inputs = path === "-" ? [{ name: "stdin", stream: process.stdin }] : await inputsAt(path);
    readings.push(await readManifests(path === "-" ? "stdin" : path, inputs));
  }
  return readings;
}
