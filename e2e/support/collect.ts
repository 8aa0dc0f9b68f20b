import { execFile } from "node:child_process";
import { mkdtemp, readFile, symlink, writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { byKind, type Capture, type EvidenceByKind } from "@/lib/core/evidence/capture";
import { isResourceKind } from "@/lib/core/evidence/kind";
import { KIND_NAMES, KINDS, type KindName } from "@/lib/core/evidence/registry";
import { relevantEvidence } from "@/lib/core/evidence/relevance";
import type { TestCluster } from "./cluster";
import { runSkewboard } from "./skewboard";
import { ensureTool } from "./tools";

/** Runs what `skewboard collect` prints. Gives the text of cluster.txt, and what the script told the user. */
export async function runCollectScript(
  cluster: TestCluster,
  kubeconfig: string = cluster.kubeconfig,
): Promise<{ file: string; stderr: string }> {
  const cwd = await mkdtemp(path.join(cluster.dir, "collect-"));
  await symlink(ensureTool("kubectl-1.34"), path.join(cwd, "kubectl"));
  await writeFile(path.join(cwd, "collect.sh"), (await runSkewboard(["collect", "--kubeconfig", kubeconfig])).stdout);
  const env = { PATH: `${cwd}${path.delimiter}${process.env.PATH}`, KUBECONFIG: path.join(cwd, "none"), HOME: cwd };
  const { stderr } = await promisify(execFile)("sh", ["collect.sh"], { cwd, env });
  return { file: await readFile(path.join(cwd, "cluster.txt"), "utf8"), stderr };
}

/** The evidence as the rules see it. The script saves every kind, where a live read passes over what cannot matter. */
export function evidenceForRules(capture: Capture): EvidenceByKind {
  return byKind(
    KIND_NAMES.map((name) => {
      const evidence = relevantEvidence(capture, name);
      return [name, { ...evidence, items: inComparableOrder(name, evidence.items) }];
    }),
  );
}

/** The server lists a group's custom resources in no fixed order, so the records of a category are sorted. */
export function inComparableOrder<Item>(name: KindName, items: readonly Item[]): readonly Item[] {
  const kind = KINDS[name];
  if (!isResourceKind(kind) || !kind.category) return items;
  return items.toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
}
