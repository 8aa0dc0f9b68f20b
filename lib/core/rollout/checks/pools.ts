import { installedAddons } from "@/lib/core/addons/installed";
import { formatNumber, plural } from "@/lib/core/common/text";
import { evidenceOf } from "@/lib/core/evidence/capture";
import { nodesLackOf, poolSizes, shortfallsOf } from "../baseline";
import { type Check, failed, lacking, unknown } from "./check";

export const poolsCheck: Check = {
  id: "pools",
  title: "Pool sizes",
  failure: "a pool has shrunk",
  run({ cluster, capture, baseline, catalogue }) {
    if (!baseline) return null;
    const mayLackNodes = nodesLackOf(capture) !== null;
    const addons = installedAddons(evidenceOf(capture, "pods").items, cluster.platform, catalogue);
    // Nodes do not show which pools the autoscaler manages, or within which limits.
    const isAutoscaled = addons.some(({ definition }) => definition.name === "cluster-autoscaler");
    const issues = shortfallsOf(baseline.pools, poolSizes(cluster.realNodes)).map(({ pool, before, now }) => {
      const message = `${pool} has ${now === 0 ? "no node" : plural(now, "node")}, and had ${formatNumber(before)}.`;
      if (isAutoscaled && now > 0) return unknown(`${message} The cluster autoscaler may have done that.`, pool);
      return (mayLackNodes ? unknown : failed)(message, pool);
    });
    return {
      issues: [...issues, ...lacking(baseline.nodesLack && `The baseline may lack nodes. ${baseline.nodesLack}`)],
      passed: "No fixed pool has shrunk.",
    };
  },
};
