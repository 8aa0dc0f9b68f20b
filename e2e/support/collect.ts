import { execFile } from "node:child_process";
import { mkdtemp, readFile, symlink, writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { byKind, type Capture, type EvidenceByKind } from "@/lib/core/evidence/capture";
import { KIND_NAMES } from "@/lib/core/evidence/registry";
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
  return byKind(KIND_NAMES.map((name) => [name, relevantEvidence(capture, name)]));
}
