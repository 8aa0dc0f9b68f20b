import { isPresent } from "@/lib/core/common/collections";
import { isProblem, Problem } from "@/lib/core/common/problem";
import { listOf } from "@/lib/core/common/text";
import { kindsOfSide, type Side, sideOf } from "@/lib/core/diff/side";
import { type Moment, momentOf } from "@/lib/core/history/time";
import type { Past } from "@/lib/history/past";
import { loadCriteria } from "../load-criteria";
import { nameOfUnnamed } from "../open-files";
import type { SharedOptions } from "../options";
import { judgeEach, readClusters, tellFailedReads } from "../read-clusters";

const CONTEXT = "context:";
const NO_SOURCE = { context: undefined, allContexts: undefined, filename: undefined, controlPlane: undefined };

export interface OpenedSide extends Side {
  /** Where the cluster's name comes from. A snapshot names its cluster; otherwise the file's name is used. */
  readonly origin: "context" | "named file" | "unnamed file";
  /** The cluster's history, if this side was read from there. */
  readonly past?: Past;
}

/** Reads the clusters of one diff argument, or of the source flags if it is absent. Null if any read failed. */
export async function openSide(given: string | undefined, options: SharedOptions): Promise<OpenedSide[] | null> {
  if (given === undefined) return readNow(options);
  const settings = { ...options, ...NO_SOURCE };
  if (!given.startsWith(CONTEXT)) return readNow({ ...settings, filename: [given] });

  // A context's own name can have an @, as kubeadm's does.
  const whole = given.slice(CONTEXT.length);
  const [, name = whole, time = ""] = /^(.+)@(.+)$/s.exec(whole) ?? [];
  const moment = momentOf(time, Date.now());
  const context = moment ? name : whole;
  const chosen = { ...settings, complete: undefined, context: [context] };
  return (moment ? readThen(chosen, moment) : readNow(chosen)).catch((error) => {
    if (moment || !time || !isProblem(error) || !/^(no-context|unknown-cluster)$/.test(error.code)) throw error;
    throw new Problem(error.code, error.message, `${error.hint} After @, give a date, a time or an age such as 7d.`);
  });
}

async function readNow(options: SharedOptions): Promise<OpenedSide[] | null> {
  const { clusters, criteria } = await readClusters(options, options.demo && !options.filename ? options.context : []);
  const sides = await judgeEach(clusters, kindsOfSide(criteria), (assessment) =>
    tellFailedReads(assessment) ? null : sideOf(assessment, criteria),
  );
  const originOf = (name: string): OpenedSide["origin"] => {
    if (!options.filename) return "context";
    return name === nameOfUnnamed(options.filename) ? "unnamed file" : "named file";
  };
  return sides.every(isPresent) ? sides.map((side) => ({ ...side, origin: originOf(side.name) })) : null;
}

async function readThen(options: SharedOptions, moment: Moment): Promise<OpenedSide[]> {
  const criteria = (await loadCriteria(options)).criteria();
  const pasts = await (await import("../open-history")).openPasts(options, criteria, moment);
  // With --demo every sample is opened, so the one that was asked for is picked by name.
  const past = pasts.length === 1 ? pasts[0]?.past : pasts.find(({ name }) => name === options.context?.[0])?.past;
  if (!past) {
    const hint = `Choose among ${listOf(pasts.map(({ name }) => name))}.`;
    throw new Problem("unknown-cluster", `No sample is called "${options.context}".`, hint);
  }
  return [{ ...(await past.sideAt(moment, criteria)), origin: "context", past }];
}
