import * as z from "zod";
import { parseRoll } from "@/lib/core/model/roll";
import { ROLLED_KEYS } from "@/lib/core/rollout/keys";
import { parseTargetVersion } from "@/lib/core/versions/target-version";
import { type RolloutScreen, rolloutScreen } from "../screens/rollout-screen";
import { parsedBy, readParameters, toggle } from "./parameters";
import type { Route } from "./route";

const ofCluster = z.strictObject({ cluster: z.string() });

export const rolloutScreenRoute: Route<RolloutScreen | null> = {
  async answer({ fleet, parameters }) {
    const { cluster, follow } = readParameters(ofCluster.extend({ follow: z.enum(ROLLED_KEYS) }), parameters);
    const store = fleet.selectOne(cluster);
    const paces = store.assessment().cluster ? await fleet.rollouts.rollPaces(store) : [];
    const judged = await fleet.rollouts.judge(store, follow);
    return judged && rolloutScreen(judged, store.log, paces, follow, Date.now());
  },
};

const targetParameters = ofCluster.extend({
  target: parsedBy(parseTargetVersion).optional(),
  roll: z.array(z.string()).default([]),
  retake: toggle,
});

/** With neither a target nor a roll, it clears the rollout. */
export const rolloutTargetRoute: Route<object> = {
  async answer({ fleet, parameters }) {
    const { cluster, target = null, roll, retake } = readParameters(targetParameters, parameters);
    const store = fleet.selectOne(cluster);
    if (target || roll.length > 0) await fleet.rollouts.setTarget(store, target, parseRoll(roll), retake);
    else fleet.rollouts.clear(store);
    return {};
  },
};

export const rolloutBaselineRoute: Route<object> = {
  async answer({ fleet, parameters }) {
    const { cluster, restore } = readParameters(ofCluster.extend({ restore: z.string().optional() }), parameters);
    if (restore) fleet.rollouts.restore(fleet.selectOne(cluster), restore);
    else await fleet.rollouts.takeBaseline(fleet.selectOne(cluster));
    return {};
  },
};

const acceptParameters = ofCluster.extend({
  subject: z.string().max(400),
  remaining: z.coerce.number().int().min(0).optional(),
});

/** Without `remaining`, it takes the acceptance back. */
export const rolloutAcceptRoute: Route<object> = {
  answer({ fleet, parameters }) {
    const { cluster, subject, remaining = null } = readParameters(acceptParameters, parameters);
    fleet.rollouts.setAccepted(fleet.selectOne(cluster), subject, remaining);
    return {};
  },
};
