import { installedAddons } from "@/lib/core/addons/installed";
import { formatNumber, plural } from "@/lib/core/common/text";
import { evidenceOf } from "@/lib/core/evidence/capture";
import { shortfallsOf } from "../baseline";
import { type Check, failed, lacking, unknown } from "./check";

export const poolsCheck: Check = {
  id: "pools",
  title: "Pool sizes",
  failure: "a pool has shrunk",
  run({ cluster, capture, baseline, after, catalogue }) {
    if (!baseline) return null;
    const mayLackNodes = after.doubts.length > 0;
    const addons = installedAddons(evidenceOf(capture, "pods").items, cluster.platform, catalogue);
    // Nodes do not show which pools the autoscaler manages, or within which limits.
    const isAutoscaled = addons.some(({ definition }) => definition.name === "cluster-autoscaler");
    const issues = shortfallsOf(baseline, after).map(({ pool, before, now }) => {
      const message = `${pool} has ${now === 0 ? "no node" : plural(now, "node")}, and had ${formatNumber(before)}.`;
      const subject = { name: pool, ready: now };
      if (isAutoscaled && now > 0) return unknown(`${message} The cluster autoscaler may have done that.`, subject);
      return (mayLackNodes ? unknown : failed)(message, subject);
    });
    return {
      issues: [...issues, ...lacking(baseline.doubts[0] && `The baseline may lack nodes. ${baseline.doubts[0]}`)],
      passed: "No fixed pool has shrunk.",
    };
  },
};
