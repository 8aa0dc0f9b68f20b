import * as z from "zod";
import { criteriaNotices } from "@/lib/core/assess/notices";
import { toClusterRecord } from "@/lib/core/inventory/inventory";
import type { ClusterRecord } from "@/lib/core/inventory/schema";
import { clustersSchema } from "@/lib/core/inventory/schema";
import { displayNames } from "@/lib/core/platforms/cluster-name";
import type { FleetStatus } from "../screens/fleet-status";
import { statusOf } from "../screens/fleet-status";
import { readParameters } from "./parameters";
import type { Route } from "./route";
import { clusterNames } from "./scope";

export const clustersRoute: Route<{ clusters: ClusterRecord[] }> = {
  docs: { summary: "The clusters and their states", json: ["Clusters", clustersSchema] },
  answer({ fleet, parameters }) {
    readParameters(z.strictObject({}), parameters);
    return { clusters: fleet.listed.map((cluster) => toClusterRecord(cluster.assessment())) };
  },
};

export const fleetScreenRoute: Route<FleetStatus> = {
  answer({ fleet, parameters }) {
    const criteria = fleet.criteria();
    // Unknown names are ignored, because the header must still work on the link of an import that has expired.
    const selected = fleet.select(
      clusterNames(fleet, parameters.getAll("cluster")).filter((name) => fleet.find(name).length > 0),
    );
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
      named: parameters.getAll("cluster").map((given) => {
        const [found] = fleet.find(given);
        return found && fleet.listed.includes(found) ? found.source.name : given;
      }),
      notices: [...fleet.options.notices, ...fleet.history.notices, ...criteriaNotices(assessments, criteria)],
      supportDatesAsOf: criteria.lifecycle.asOf,
      now: Date.now(),
    };
  },
};
