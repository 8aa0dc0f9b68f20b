import * as z from "zod";
import { againstBaseline, earlierOf } from "@/lib/core/assess/baseline";
import { kindsNeeded, type Question } from "@/lib/core/assess/examine";
import { forOwner } from "@/lib/core/assess/for-owner";
import { refuseOwnerWithoutLabels } from "@/lib/core/assess/owners";
import { readinessOf } from "@/lib/core/assess/readiness";
import type { Readiness } from "@/lib/core/assess/schema";
import { parseTarget, refuseDowngrade } from "@/lib/core/assess/target";
import { unique } from "@/lib/core/common/collections";
import { parsedBy } from "@/lib/core/common/parsed-by";
import { isProblem, Problem } from "@/lib/core/common/problem";
import { STRATEGIES } from "@/lib/core/model/move";
import { parseRoll, refuseUnknownPools } from "@/lib/core/model/roll";
import { shortName } from "@/lib/core/platforms/cluster-name";
import { readinessReport } from "@/lib/core/report/readiness/report";
import { withRollPaces } from "@/lib/core/report/roll-pace";
import type { RollPace } from "@/lib/core/rollout/roll-pace";
import type { Answer } from "@/lib/runtime/cluster-results";
import type { Fleet } from "@/lib/runtime/fleet";
import type { Job } from "@/lib/runtime/workers/judge";
import { readinessScreen } from "../screens/readiness-screen";
import { names, oneCluster, reportFormat, toggle } from "./parameters";
import { downloadReports } from "./reply";
import { route } from "./route";

const MOST_UPLOADS = 50;

const readinessParameters = z.strictObject({
  cluster: oneCluster,
  target: parsedBy(parseTarget)
    .default("next")
    .describe("A minor such as 1.35, a patch such as 1.35.2, next (the default) or current"),
  roll: names.describe("A pool whose every node also gets a new image or OS, or all; repeats"),
  owner: z.string().min(1).optional().describe("Lists only this owner's findings. The verdict stays the cluster's"),
  manifests: z
    .array(z.string())
    .max(MOST_UPLOADS)
    .default([])
    .describe("The name of uploaded manifests, which are judged too; repeats"),
  baseline: z
    .string()
    .optional()
    .describe("The name of an uploaded baseline, against which each finding is marked as new or not"),
  strategy: z.enum(STRATEGIES).optional(),
  nodesOnly: toggle.describe("1 skips the rules that need more than nodes and the control plane's version"),
  requireAll: toggle.describe("1 makes the verdict unknown if any rule lacks evidence, even one that only warns"),
  refresh: toggle.describe("1 reads pods, budgets and metrics again, instead of a read up to a minute old"),
  format: reportFormat,
});

type Asked = z.output<typeof readinessParameters>;

export const readinessRoutes = {
  "GET /api/v1/readiness": route(readinessParameters, async (fleet, asked) => {
    refuseOwnerWithoutLabels(asked.owner, fleet.criteria().ownerLabels);
    const { result, assessment, paces } = await answerOf(fleet, readinessOf, asked);
    refuseDowngrade(asked.target, assessment.cluster?.controlPlane);
    // A cached result may be older than the last time the cluster confirmed its data, so `observedAt` is replaced.
    const readiness = withRollPaces(
      { ...forOwner(withBaseline(result, fleet, asked), asked.owner), observedAt: assessment.observedAt },
      paces,
    );
    if (asked.format === "json") return readiness;
    const filename = `skewboard-${shortName(assessment.name)}-${readiness.target ?? "readiness"}`;
    return downloadReports([readinessReport(readiness)], asked.format, filename);
  }),

  "GET /api/ui/readiness": route(readinessParameters, async (fleet, asked) => {
    const { result, assessment, paces } = await answerOf(fleet, readinessScreen, asked);
    const readiness = withBaselineOrNotice(result.readiness, fleet, asked);
    return { ...result, readiness: withRollPaces({ ...readiness, observedAt: assessment.observedAt }, paces) };
  }),
};

async function answerOf<Result>(
  fleet: Fleet,
  job: Job<Question, Result>,
  { cluster, refresh, target, roll, strategy, nodesOnly, requireAll, ...named }: Asked,
): Promise<Answer<Result> & { paces: RollPace[] }> {
  const manifests = unique(named.manifests).map((name) => fleet.imports.attachment("manifests", name));
  if (nodesOnly && manifests.length > 0) {
    throw new Problem(
      "bad-parameter",
      "A check of only the nodes would leave the manifests unjudged.",
      "Remove the manifests, or check more than the nodes.",
    );
  }
  const asked = { target, roll: parseRoll(roll), strategy, nodesOnly, requireAll, manifests };
  const cachedAs = {
    key: { ...asked, manifests: named.manifests },
    size: manifests.reduce((sum, reading) => sum + reading.manifests.length, 0),
  };
  const kinds = kindsNeeded(asked, fleet.criteria());
  const store = fleet.selectOne(cluster);
  const answering = store.results.of({ job, asked, cachedAs, kinds, again: refresh });
  const [answer, paces] = await Promise.all([answering, fleet.rolloutOf(store).memory.rollPaces()]);
  refuseUnknownPools(asked.roll, [answer.assessment.cluster]);
  return { ...answer, paces };
}

function withBaseline(now: Readiness, fleet: Fleet, { baseline, owner }: Asked): Readiness {
  if (baseline === undefined) return now;
  return againstBaseline(now, earlierOf(now, fleet.imports.attachment("baseline", baseline), owner ?? null));
}

/** On the screen a baseline only marks findings as new, so an unusable baseline gives a notice, not an error. */
function withBaselineOrNotice(now: Readiness, fleet: Fleet, asked: Asked): Readiness {
  try {
    return withBaseline(now, fleet, asked);
  } catch (error) {
    if (!isProblem(error)) throw error;
    return { ...now, notices: [`${error.message} No finding is marked as new.`, ...now.notices] };
  }
}
