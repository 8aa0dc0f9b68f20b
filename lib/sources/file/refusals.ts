// A file may hold secrets, so no message quotes it, beyond an object's kind, a node's name and a version.
import { Problem } from "@/lib/core/common/problem";
import { printable } from "@/lib/core/common/text";

/** A file, or a line of it. */
export interface Place {
  readonly file: string;
  readonly number?: number;
}

export const WHAT_TO_BRING =
  "Bring the output of kubectl get nodes (as a table, -o wide, -o json or -o yaml) or kubectl describe nodes, " +
  "or a CSV that Skewboard exported.";

export const USE_MANIFESTS = "To judge manifests, give them to skewboard check with --manifests.";

export function describePlace({ file, number }: Place): string {
  return number === undefined ? printable(file) : `${printable(file)}, line ${number}`;
}

export function refusal(code: string, place: Place, cause: string, hint: string): Problem {
  return new Problem(code, `${describePlace(place)}: ${cause}`, hint);
}

export function malformed(place: Place, cause: string, hint?: string): Problem {
  return refusal("malformed-file", place, cause, hint ?? "Save kubectl's output again, and do not edit it.");
}

export function cutOff(place: Place, cause: string): Problem {
  const hint = "Redirect kubectl's output to a file, and bring all of it: a terminal keeps only so much.";
  return refusal("truncated-file", place, cause, hint);
}

export function overLimit(place: Place, cause: string, hint?: string): Problem {
  return new Problem("too-large", `${describePlace(place)}: ${cause}`, hint, 413);
}

/** A name or a version from the file, made safe to show. */
export function quoted(text: string): string {
  return printable(text.length > 100 ? `${text.slice(0, 100)}…` : text);
}
