import * as z from "zod";
import { ROLLED_KEYS } from "@/lib/core/rollout/keys";
import { parseAim } from "@/lib/core/rollout/target";
import { type RolloutScreen, rolloutScreen } from "../screens/rollout-screen";
import { parsedBy, readParameters, toggle } from "./parameters";
import type { Route } from "./route";

const ofCluster = z.strictObject({ cluster: z.string() });

export const rolloutScreenRoute: Route<RolloutScreen | null> = {
  async answer({ fleet, parameters }) {
    const { cluster, follow } = readParameters(ofCluster.extend({ follow: z.enum(ROLLED_KEYS) }), parameters);
    const tracked = fleet.selectOne(cluster);
    const judged = await fleet.rollouts.judge(tracked, follow);
    return judged && rolloutScreen(judged, tracked.log, follow, Date.now());
  },
};

export const rolloutTargetRoute: Route<object> = {
  async answer({ fleet, parameters }) {
    const { cluster, target } = readParameters(ofCluster.extend({ target: parsedBy(parseAim).optional() }), parameters);
    await fleet.rollouts.setTarget(fleet.selectOne(cluster), target ?? null);
    return {};
  },
};

export const rolloutBaselineRoute: Route<object> = {
  async answer({ fleet, parameters }) {
    await fleet.rollouts.takeBaseline(fleet.selectOne(readParameters(ofCluster, parameters).cluster));
    return {};
  },
};

export const rolloutAcceptRoute: Route<object> = {
  answer({ fleet, parameters }) {
    const schema = ofCluster.extend({ subject: z.string().max(400), undo: toggle });
    const { cluster, subject, undo } = readParameters(schema, parameters);
    fleet.rollouts.setAccepted(fleet.selectOne(cluster), subject, !undo);
    return {};
  },
};
