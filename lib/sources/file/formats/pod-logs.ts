import type { Line } from "../lines";
import { cutOff } from "../refusals";
import type { Section } from "./section";

const START = /^\s*==== START logs for container \S+ of pod \S+ ====\s*$/;

/** Skips one container's log in `kubectl cluster-info dump`. A log can hold anything, so none of it is read. */
export function* skipPodLogs(first: Line): Section {
  if (!START.test(first.text)) return first;
  const endMark = first.text.trim().replace("START", "END");
  // The mark follows on the same line when a log does not end with a line break.
  for (let line = yield; line; line = yield) if (line.text.includes(endMark)) return null;
  throw cutOff(first, "the log that starts here has no end, so the rest of the dump is missing.");
}
