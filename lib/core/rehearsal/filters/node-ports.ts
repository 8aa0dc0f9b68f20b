import { listOf } from "@/lib/core/common/text";
import type { HostPort } from "@/lib/core/model/placement";
import { placementChange } from "../input";
import type { StateFilter } from "./filter";

export const nodePorts: StateFilter = {
  name: "NodePorts",
  looksAt: "room",
  passes: ({ placement: { hostPorts } }, node, state) =>
    hostPorts.length === 0 ||
    !state
      .podsOn(node)
      .some(({ pod }) => pod.placement.hostPorts.some((held) => hostPorts.some((wanted) => clash(wanted, held)))),
  explain: ({ podClass }) => ({
    cause: `its host port ${listOf(podClass.placement.hostPorts.map(({ port }) => String(port)))} is taken on other nodes`,
    changes: [placementChange("remove its hostPort", () => ({ hostPorts: [] }))],
  }),
};

function clash(a: HostPort, b: HostPort): boolean {
  const sameAddress = a.address === null || b.address === null || a.address === b.address;
  return a.port === b.port && a.protocol === b.protocol && sameAddress;
}
