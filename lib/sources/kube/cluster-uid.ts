import * as z from "zod";
import { isProblem } from "@/lib/core/common/problem";
import { pause, scoped } from "./abort";
import { jsonOf, LIMITS, limited } from "./http/body";
import type { Client } from "./http/client";

/** How long to wait for the UID once the nodes are listed. It is one small object, so it nearly always comes first. */
const GRACE_MS = 500;

const answer = z.object({ items: z.tuple([z.object({ metadata: z.object({ uid: z.string().min(1) }) })]) });

/**
 * The UID of the kube-system Namespace, read while the nodes are being listed, so that both are of one cluster.
 * It is undefined if the role may not read it or the answer is late. The nodes then identify the cluster.
 */
export function clusterUidDuring(
  client: Client,
  nodesListed: Promise<unknown>,
  callOff?: AbortSignal,
): Promise<string | undefined> {
  return scoped(callOff, async (signal) => {
    const [uid] = await Promise.all([
      Promise.race([readUid(client, signal), nodesListed.then(() => pause(GRACE_MS, signal))]),
      nodesListed,
    ]);
    return uid ?? undefined;
  });
}

/** Lists kube-system by a field selector, since roles that may read namespaces grant `list` and not `get`. */
async function readUid(client: Client, signal: AbortSignal): Promise<string | undefined> {
  const action = "list namespaces";
  const query = { fieldSelector: "metadata.name=kube-system" };
  try {
    const list = await client.get({ path: "/api/v1/namespaces", query, action, patienceMs: 0, signal }, (body) =>
      jsonOf(limited(body, LIMITS.error, action)),
    );
    return answer.safeParse(list).data?.items[0].metadata.uid;
  } catch (error) {
    if (isProblem(error)) return undefined;
    throw error;
  }
}
