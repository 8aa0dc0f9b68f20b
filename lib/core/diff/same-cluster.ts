// No cluster reports an identity that every role may read, so its nodes stand in for one.
import { compareText } from "@/lib/core/common/text";
import type { ReportedNode } from "@/lib/core/model/node";

type Life = Pick<ReportedNode, "name" | "createdAt">;

/** Whether any node is in both lists. One that was made anew under its old name is another node. */
export function shareANode(before: readonly Life[], after: readonly Life[]): boolean {
  const created = new Map(before.map(({ name, createdAt }) => [name, createdAt]));
  return after.some(({ name, createdAt }) => {
    const earlier = created.get(name);
    return earlier !== undefined && (earlier === null || createdAt === null || earlier === createdAt);
  });
}

export interface Candidate {
  /** Null for a file that does not say which cluster it is of. */
  readonly name: string | null;
  readonly nodes: readonly Life[];
}

/** Whether two captures are of one cluster, as far as their names and nodes show. */
export function isOneCluster(before: Candidate, after: Candidate): boolean {
  if (shareANode(before.nodes, after.nodes)) return true;
  if (before.name !== null && after.name !== null && before.name !== after.name) return false;
  return replaces(before.nodes, after.nodes) || replaces(after.nodes, before.nodes);
}

/** A cluster can have replaced all of its nodes only with nodes that were all made later. */
function replaces(old: readonly Life[], fresh: readonly Life[]): boolean {
  const timesOf = (nodes: readonly Life[]): string[] => nodes.map(({ createdAt }) => createdAt ?? "").sort(compareText);
  const [newestOld, oldestFresh] = [timesOf(old).at(-1), timesOf(fresh)[0]];
  return newestOld === undefined || oldestFresh === undefined || (newestOld !== "" && newestOld < oldestFresh);
}
