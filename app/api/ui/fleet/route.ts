import { criteriaNotices } from "@/lib/assess/notices";
import { displayNames } from "@/lib/common/cluster-name";
import { type FleetStatus, statusOf } from "@/lib/dashboard/fleet-status";
import { route } from "@/lib/server/routes/route";

export const GET = route(({ fleet, parameters }) => {
  const criteria = fleet.criteria();
  // The header must still work on the link of an import that has expired.
  const selected = fleet.select(parameters.getAll("cluster").filter((name) => fleet.find(name).length > 0));
  const clusters = [...new Set([...fleet.listed, ...selected])];
  const labels = displayNames(clusters.map(({ source }) => source.name));
  const status: FleetStatus = {
    clusters: clusters.map((cluster) => ({
      ...statusOf(cluster.view(), criteria),
      label: labels.get(cluster.source.name) ?? cluster.source.name,
      workloadsProgress: cluster.workloadsProgress,
      unlisted: !fleet.listed.includes(cluster),
    })),
    notices: [
      ...fleet.options.notices,
      ...criteriaNotices(
        selected.map((cluster) => cluster.view()),
        criteria,
      ),
    ],
    supportDatesAsOf: criteria.lifecycle.asOf,
    now: Date.now(),
  };
  return Response.json(status);
});
