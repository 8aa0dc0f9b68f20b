import { setTimeout as sleep } from "node:timers/promises";
import type { TestCluster } from "@/e2e/support/cluster";
import { type RunningSkewboard, startSkewboard } from "@/e2e/support/skewboard";
import { get, insist, ON_NEW_CONNECTION } from "./measure";
import type { Report } from "./report";

export interface Rig {
  readonly cluster: TestCluster;
  /** The time of kubectl get nodes -o wide, in milliseconds. */
  readonly w: number;
  readonly report: Report;
}

/** Runs `work` on a server that has read all its clusters. */
export async function withServer<T>(
  args: string[],
  nodes: number,
  work: (server: RunningSkewboard) => Promise<T>,
  env?: Record<string, string>,
): Promise<T> {
  const server = await startSkewboard(args, { env });
  try {
    for (
      let waited = 0;
      JSON.parse(await get(`${server.url}/api/v1/nodes?limit=0`, ON_NEW_CONNECTION)).total !== nodes;
      waited++
    ) {
      insist(waited < 600, `the server reads ${nodes} nodes`);
      await sleep(500);
    }
    return await work(server);
  } finally {
    await server.stop();
  }
}

let serial = 0;

/** Gives a node a kernel that no node has had, so that its arrival can be told. */
export async function changeKernel(cluster: TestCluster, name: string): Promise<string> {
  const kernelVersion = `6.13.${serial++}-bench`;
  await cluster.patchNode(name, { status: { nodeInfo: { kernelVersion } } });
  return kernelVersion;
}
