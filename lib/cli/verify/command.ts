import { setTimeout as sleep } from "node:timers/promises";
import { Command, Option } from "@commander-js/extra-typings";
import { type Assessment, assess, withEvidence } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { formatDuration } from "@/lib/core/common/text";
import { RENDERERS } from "@/lib/core/report/document/render";
import { verificationJunit, verificationReport } from "@/lib/core/report/verification";
import { HEALTH_KINDS } from "@/lib/core/rollout/checks";
import { RolloutLog } from "@/lib/core/rollout/log";
import { type Verification, verificationOf } from "@/lib/core/rollout/verification";
import { parseTargetVersion } from "@/lib/core/versions/target-version";
import { inTurn } from "@/lib/runtime/limits";
import type { ClusterSource } from "@/lib/sources/source";
import { EXIT } from "../exit-code";
import { layoutOf } from "../layout";
import {
  collect,
  examples,
  flagParser,
  type OptionsOf,
  outputOption,
  parseDuration,
  withSharedOptions,
} from "../options";
import { judgeEach, readClusters } from "../read-clusters";
import { note, print, printJson } from "../terminal";
import { askedBy, expectationFinder } from "./expectation";
import { ProgressDisplay } from "./progress";
import { verifyText } from "./text";

export const command = withSharedOptions(
  new Command("verify")
    .description("tell whether an upgrade is finished, and nothing is worse than before")
    .option(
      "--target <version>",
      "a minor such as 1.34, a patch, a vendor's build, or current for the control plane's version",
      flagParser((text) => (text === "current" ? text : parseTargetVersion(text))),
    )
    .option(
      "--roll <pool>",
      "each node of this pool, or of all, must be new or have a new kernel, OS or image (repeats)",
      collect,
    )
    .option("--baseline <file>", "a snapshot from before the upgrade, or any file that -f reads")
    .addOption(
      new Option("--wait <time>", "check again until it is finished, for at most this long, such as 2h")
        .argParser(parseDuration)
        .conflicts(["filename", "demo"]),
    )
    .option(
      "--accept <name>",
      "accept the state of a pool or NAMESPACE/WORKLOAD as intended; NAME=2 accepts it only while it has at least 2 nodes or ready pods (repeats)",
      collect,
    )
    .addOption(outputOption("text", "json", "markdown", "html", "junit"))
    .addHelpText("after", "\nExit codes: 0 finished, 1 not finished, 2 bad usage or an unreadable cluster, 3 unknown.")
    .addHelpText(
      "after",
      examples(
        "skewboard snapshot > before.json",
        "skewboard verify --target 1.34 --baseline before.json --wait 2h -o markdown > ticket.md",
        "skewboard verify --roll general --baseline before.json",
      ),
    ),
);

export type VerifyOptions = OptionsOf<typeof command>;

const LEAST_PAUSE_MS = 3000;
const MOST_PAUSE_MS = 120_000;
/** The pause between two rounds, as a multiple of a round's duration. Each round lists every pod, which is costly. */
const PAUSE_PER_READ = 10;

export async function run(options: VerifyOptions): Promise<number> {
  const startedAt = Date.now();
  const asked = askedBy(options);
  const { clusters, labels, criteria } = await readClusters(options);
  const expectationOf = await expectationFinder(asked, options, clusters, criteria);
  const logs = new Map<string, RolloutLog>();

  const judge = (assessment: Assessment): Verification => {
    const { name, kind, cluster, capture } = assessment;
    const now = capture ? Date.parse(capture.capturedAt) : Date.now();
    const log = logs.get(name) ?? new RolloutLog();
    logs.set(name, log);
    const { expectation, notices } = expectationOf(assessment);
    // Only --wait keeps a log, because a single check cannot tell how long a node has been out of service.
    if (cluster && kind === "live" && options.wait) log.record(cluster, now);
    const result = verificationOf(assessment, expectation, { catalogue: criteria.addons, log, now });
    return { ...result, notices: [...result.notices, ...notices] };
  };

  let results = await judgeEach(clusters, HEALTH_KINDS, judge);
  if (options.wait !== undefined) {
    const readAll = (): Promise<Verification[]> =>
      Promise.all(clusters.map(async ({ source }) => judge(await readAgain(source, criteria))));
    results = await waitUntilDone(results, readAll, startedAt, options.wait);
  }
  const used = results.flatMap(({ checks }) => checks.flatMap((check) => check.accepted.map(({ subject }) => subject)));
  for (const { subject } of asked.accepted) {
    if (!used.includes(subject)) note(`there is no issue with ${subject} that --accept covers.`);
  }

  const { output } = options;
  if (output === "text") await print(results.map((result) => verifyText(result, layoutOf(process.stdout))).join("\n"));
  else if (output === "json") await printJson({ results });
  else if (output === "junit") await print(verificationJunit(results));
  else {
    const reports = results.map((result) => verificationReport(result, labels.get(result.cluster) ?? result.cluster));
    await print(RENDERERS[output].render(reports));
  }
  if (results.some(({ error, checks }) => error && checks.length === 0)) return EXIT.failure;
  if (results.some(({ verdict }) => verdict === "not-done")) return EXIT.blocked;
  return results.some(({ verdict }) => verdict === "unknown") ? EXIT.unknown : EXIT.success;
}

/** Pods are read after nodes, so that health is never judged on pods from before the last node moved. */
async function readAgain(source: ClusterSource, criteria: Criteria): Promise<Assessment> {
  const quietly = (): void => undefined;
  const assessment = assess(source, await source.read(quietly), criteria);
  if (!assessment.capture) return assessment;
  return withEvidence(assessment, await inTurn("sweep", () => source.readKinds(HEALTH_KINDS, quietly)));
}

/** A cluster that does not answer is waited for too, since its API server restarts during an upgrade. */
async function waitUntilDone(
  first: Verification[],
  readAll: () => Promise<Verification[]>,
  startedAt: number,
  limit: number,
): Promise<Verification[]> {
  const display = new ProgressDisplay(process.stderr);
  const isDone = ({ verdict }: Verification): boolean => verdict === "done";
  let results = first;
  let took = Date.now() - startedAt;
  while (!results.every(isDone) && Date.now() < startedAt + limit) {
    display.show(results, Date.now() - startedAt);
    // If every cluster failed, the time was spent on time-outs and not on listing, so the pause is not lengthened.
    const cost = results.every(({ error }) => error) ? 0 : took;
    const pause = Math.min(Math.max(LEAST_PAUSE_MS, cost * PAUSE_PER_READ), MOST_PAUSE_MS);
    await sleep(Math.max(0, Math.min(pause, startedAt + limit - Date.now())));
    const began = Date.now();
    results = await readAll();
    took = Date.now() - began;
  }
  display.clear();
  if (!results.every(isDone)) note(`stopped waiting after ${formatDuration(limit)}.`);
  return results;
}
