import type { ReportedNode } from "@/lib/core/model/node";
import { pairOf, summarisedNode } from "./summary";
import type { Cells } from "./table-cells";

const POOL_COLUMNS = ["nodepool", "nodegroup", "gke-nodepool", "agentpool", "instancegroup", "node-pool", "pool"];

export function nodeOfRow({ own, extra }: Cells): ReportedNode {
  const cell = (heading: string): string | undefined => {
    const text = own[heading];
    return text === "<none>" || text === "<unknown>" ? "" : text;
  };
  const list = (heading: string): string[] => cell(heading)?.split(",").filter(Boolean) ?? [];
  // Recent releases print "6.8.0-147-generic (amd64)".
  const [, kernelVersion = cell("KERNEL-VERSION"), architecture] =
    /^(\S+) \((\w+)\)$/.exec(own["KERNEL-VERSION"] ?? "") ?? [];
  // The heading of a column from -L is only the last part of its label's key.
  const columns = extra ?? {};

  return summarisedNode({
    // When kubectl lists several kinds together, it prints a node's name as "node/NAME".
    name: (own.NAME ?? "").replace(/^(?:nodes?|no)\//, ""),
    status: own.STATUS ?? "",
    cells: {
      roles: list("ROLES"),
      pool: POOL_COLUMNS.map((column) => columns[column]).find(Boolean),
      zone: columns.zone,
      instanceType: columns["instance-type"],
      arch: columns.arch,
    },
    labels: "LABELS" in own ? Object.fromEntries(list("LABELS").map((label) => pairOf(label, "="))) : columns,
    nodeInfo: {
      kubeletVersion: cell("VERSION") ?? "",
      osImage: cell("OS-IMAGE"),
      kernelVersion: kernelVersion === "<unknown>" ? "" : kernelVersion,
      containerRuntimeVersion: cell("CONTAINER-RUNTIME"),
      architecture,
    },
  });
}
