import * as z from "zod";
import { parsedBy } from "@/lib/core/common/parsed-by";
import { parseRoll } from "@/lib/core/model/roll";
import { ROLLED_KEYS } from "@/lib/core/rollout/keys";
import { parseTargetVersion } from "@/lib/core/versions/target-version";
import { rolloutScreen } from "../screens/rollout-screen";
import { names, toggle } from "./parameters";
import { route } from "./route";

const ofCluster = z.strictObject({ cluster: z.string() });
const screenParameters = ofCluster.extend({ follow: z.enum(ROLLED_KEYS) });
const targetParameters = ofCluster.extend({
  target: parsedBy(parseTargetVersion).optional(),
  roll: names,
  retake: toggle,
});
const baselineParameters = ofCluster.extend({ restore: z.string().optional() });
const acceptParameters = ofCluster.extend({
  subject: z.string().max(400),
  remaining: z.coerce.number().int().min(0).optional(),
});

export const rolloutRoutes = {
  "GET /api/ui/rollout": route(screenParameters, async (fleet, { cluster, follow }) => {
    const store = fleet.selectOne(cluster);
    const paces = store.assessment().cluster ? await fleet.rolloutOf(store).memory.rollPaces() : [];
    const judged = await fleet.rolloutOf(store).judge(follow);
    return judged && rolloutScreen(judged, store.log, paces, follow, Date.now());
  }),

  // With neither a target nor a roll, it clears the rollout.
  "POST /api/ui/rollout-target": route(targetParameters, async (fleet, { cluster, target = null, roll, retake }) => {
    const store = fleet.selectOne(cluster);
    if (target || roll.length > 0) await fleet.rolloutOf(store).setTarget(target, parseRoll(roll), retake);
    else fleet.rolloutOf(store).clear();
  }),

  "POST /api/ui/rollout-baseline": route(baselineParameters, async (fleet, { cluster, restore }) => {
    if (restore) fleet.rolloutOf(fleet.selectOne(cluster)).restore(restore);
    else await fleet.rolloutOf(fleet.selectOne(cluster)).takeBaseline();
  }),

  // Without `remaining`, it takes the acceptance back.
  "POST /api/ui/rollout-accept": route(acceptParameters, (fleet, { cluster, subject, remaining = null }) => {
    fleet.rolloutOf(fleet.selectOne(cluster)).setAccepted(subject, remaining);
  }),
};
