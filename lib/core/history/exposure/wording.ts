// The text about advisories that the page, the terminal and Markdown share.
import { countBy } from "@/lib/core/common/collections";
import { formatNumber, listOf, plural } from "@/lib/core/common/text";
import type { AdvisoryList, AdvisoryRecord, Exposure, ExposureReport, TimeRange } from "./schema";

const nodesAre = (count: number): string => `${plural(count, "node")} ${count === 1 ? "is" : "are"}`;
const advisoriesIn = (count: number): string => plural(count, "advisory", "advisories");

function withDoubts(sentence: string, notCompared: number, unread: readonly string[]): string {
  const doubts = [
    notCompared > 0 && `${plural(notCompared, "node")} could not be compared`,
    unread.length > 0 && `${plural(unread.length, "cluster")} could not be read`,
  ].filter((doubt) => doubt !== false);
  return doubts.length > 0 ? `${sentence}; ${doubts.join(", and ")}` : sentence;
}

export function listHeadline({ advisories, openNodes, overdueNodes, notCompared, unread }: AdvisoryList): string {
  const open = advisories.filter((each) => each.openNodes > 0).length;
  const late = overdueNodes > 0 ? `, and ${nodesAre(overdueNodes)} past a deadline` : "";
  const servers = advisories.some(({ controlPlanes }) => controlPlanes.length > 0) ? ", but an API server is" : "";
  const sentence =
    openNodes > 0
      ? `${nodesAre(openNodes)} exposed to ${advisoriesIn(open)}${late}`
      : `No node is known to be exposed to an advisory${servers}`;
  return withDoubts(sentence, notCompared, unread);
}

export function reportHeadline({ advisory, unread }: Pick<ExposureReport, "advisory" | "unread">): string {
  const { id, openNodes, controlPlanes, deadline, overdue, notCompared } = advisory;
  const due = overdue ? `, past the deadline of ${deadline}` : deadline ? `, and must be fixed by ${deadline}` : "";
  let sentence = `No node is ${notCompared + unread.length > 0 ? "known to be " : ""}exposed to ${id}`;
  if (controlPlanes.length > 0) sentence = `The API server of ${listOf(controlPlanes)} is below the fix of ${id}`;
  if (openNodes > 0) sentence = `${nodesAre(openNodes)} exposed to ${id}${due}`;
  return withDoubts(sentence, notCompared, unread);
}

function ratingWords({ rating, verified }: AdvisoryRecord): string {
  return verified ? rating : `${rating}, unverified`;
}

/** A sentence with the advisory's rating and deadline, or with why it has no deadline. */
export function clockWords(advisory: AdvisoryRecord): string {
  const { published, deadline } = advisory;
  const rated = `Rated ${ratingWords(advisory)}`;
  if (!published) return `${rated}. Its day of publication is not known, so it has no deadline.`;
  if (!deadline)
    return `${rated}, published on ${published}. It has no deadline, since the setting patchWithinDays gives none for this rating.`;
  return `${rated}, published on ${published}, due by the end of ${deadline} (UTC).`;
}

/** A sentence that counts the ended exposures, and how many of them met the deadline. Null if none has ended. */
export function endedWords({ advisory, exposures }: ExposureReport): string | null {
  const ended = exposures.filter(({ until }) => until !== null);
  if (ended.length === 0) return null;
  const opening = `${plural(ended.length, "exposure")} ended`;
  if (!advisory.deadline) return `${opening}.`;
  const counts = countBy(ended, ({ met }) => met);
  const parts = (
    [
      [true, "in time"],
      [false, "late"],
      [null, "where history cannot tell"],
    ] as const
  ).flatMap(([met, words]) => (counts.has(met) ? `${formatNumber(counts.get(met) ?? 0)} ${words}` : []));
  return `${opening}: ${parts.join(", ")}.`;
}

const minuteOf = (time: string): string => time.slice(0, 16).replace("T", " ");

/** A time to the minute, or the range in which it lies. */
function whenWords(time: string | null, range: TimeRange | null, format = minuteOf): string {
  if (!range) return time ? format(time) : "";
  const latest = format(range.latest);
  if (!range.earliest) return `by ${latest}`;
  return format(range.earliest) === latest ? latest : `${format(range.earliest)} to ${latest}`;
}

function daysWords({ days, daysAtLeast, daysAtMost }: Exposure): string {
  if (days !== null) return String(days);
  return daysAtMost === null ? `${daysAtLeast} or more` : `${daysAtLeast} to ${daysAtMost}`;
}

function metWords({ met, deadline, status }: Exposure): string {
  if (met !== null) return met ? "met" : "missed";
  if (!deadline) return "none";
  return status === "exposed" ? "not yet due" : "cannot tell";
}

function openWords({ openNodes, controlPlanes }: AdvisoryRecord): string {
  const servers = controlPlanes.length > 0 && openNodes === 0;
  return servers ? plural(controlPlanes.length, "API server") : plural(openNodes, "node");
}

/** The columns of a table for people, by their headings. Times are in UTC. */
export const ADVISORY_CELLS = {
  Advisory: ({ id }) => id,
  Rating: ratingWords,
  Exposed: openWords,
  "Not compared": ({ notCompared }) => formatNumber(notCompared),
  Published: ({ published }) => published ?? "",
  "Oldest exposure": (each) => whenWords(each.oldestExposure, each.oldestExposureRange, (time) => time.slice(0, 10)),
  Deadline: ({ deadline, overdue }) => (overdue ? `${deadline}, overdue` : (deadline ?? "")),
} satisfies Record<string, (advisory: AdvisoryRecord) => string>;

export const EXPOSURE_CELLS = {
  Node: ({ node }) => node,
  Pool: ({ pool }) => pool ?? "",
  Status: ({ status }) => status.replace("-", " "),
  "Since (UTC)": ({ since, sinceRange }) => whenWords(since, sinceRange),
  "Until (UTC)": ({ until, untilRange }) => whenWords(until, untilRange),
  Days: daysWords,
  Deadline: metWords,
  Ran: ({ ran }) => ran,
} satisfies Record<string, (exposure: Exposure) => string>;
