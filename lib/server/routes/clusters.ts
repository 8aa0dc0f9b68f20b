import * as z from "zod";
import { criteriaNotices } from "@/lib/core/assess/notices";
import { Problem, unknownCluster } from "@/lib/core/common/problem";
import { toClusterRecord } from "@/lib/core/inventory/inventory";
import { displayNames } from "@/lib/core/platforms/cluster-name";
import { type FleetStatus, statusOf } from "../screens/fleet-status";
import { NO_PARAMETERS, names } from "./parameters";
import { route } from "./route";
import { clusterNames } from "./scope";

export const clusterRoutes = {
  "GET /api/v1/clusters": route(NO_PARAMETERS, (fleet) => ({
    clusters: fleet.listed.map((cluster) => toClusterRecord(cluster.assessment())),
  })),

  "GET /api/ui/fleet": route(z.object({ cluster: names }), (fleet, { cluster: named }): FleetStatus => {
    const criteria = fleet.criteria();
    // Unknown names are ignored, because the header must still work on the link of an import that has expired.
    const selected = fleet.select(clusterNames(fleet, named).filter((name) => fleet.find(name).length > 0));
    const clusters = [...new Set([...fleet.listed, ...selected])];
    const labels = displayNames(
      clusters.map(({ source }) => source.name),
      criteria.clusters,
    );
    const assessments = selected.map((cluster) => cluster.assessment());
    return {
      clusters: clusters.map((cluster) => ({
        ...statusOf(cluster.assessment()),
        label: labels.get(cluster.source.name) ?? cluster.source.name,
        workloadsProgress: cluster.workloadsProgress,
        disconnected: fleet.isDisconnected(cluster),
        atStart: fleet.options.chosen.includes(cluster.source),
        unlisted: !fleet.listed.includes(cluster),
      })),
      named: named.map((given) => {
        const [found] = fleet.find(given);
        return found && fleet.listed.includes(found) ? found.source.name : given;
      }),
      notices: [...fleet.options.notices, ...fleet.history.notices, ...criteriaNotices(assessments, criteria)],
      supportDatesAsOf: criteria.lifecycle.asOf,
      now: Date.now(),
    };
  }),

  // Connects the named contexts or, with none named, all.
  "POST /api/ui/connect": route(z.object({ cluster: names }), (fleet, { cluster: named }) => {
    const wanted = named.length > 0 ? named : fleet.listed.map(({ source }) => source.name);
    fleet.allowConnecting(wanted);
    fleet.select(wanted);
  }),

  "POST /api/ui/disconnect": route(z.strictObject({ cluster: z.string() }), (fleet, { cluster: name }) => {
    const [cluster] = fleet.find(name);
    if (!cluster) throw unknownCluster(name);
    if (!fleet.options.others.includes(cluster.source)) {
      const hint = "Start Skewboard without it.";
      throw new Problem("bad-parameter", "cluster: only a context that was connected later can be disconnected.", hint);
    }
    fleet.disconnect(cluster);
  }),
};
