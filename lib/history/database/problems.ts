import { isProblem, Problem } from "@/lib/core/common/problem";

const MOVE_IT = "It is left as it is. Move it away and restart to begin a new history.";

const CAUSES = {
  damaged: ["is damaged", MOVE_IT],
  foreign: ["is a database of some other program", MOVE_IT],
  newer: ["was written by a later Skewboard", "It is left as it is. Upgrade Skewboard to use it."],
  full: ["cannot grow, since its disk is full or failing", "Free some space, and recording goes on by itself."],
  busy: ["is locked by another program", "Close that program, and recording goes on by itself."],
  unwritable: [
    "is in a place that cannot be written to",
    "Set SKEWBOARD_DATA_DIR to a folder that you can write to, or add --no-history.",
  ],
} as const;
type Cause = keyof typeof CAUSES;

/** Maps an error's code to its cause. SQLite reports a write past a quota or a size limit as an I/O error. */
const CAUSE_OF_CODE: readonly [RegExp, Cause][] = [
  [/^SQLITE_(CORRUPT|NOTADB)/, "damaged"],
  [/^(SQLITE_(FULL|IOERR)|ENOSPC|EDQUOT|EFBIG)/, "full"],
  [/^SQLITE_(BUSY|LOCKED|PROTOCOL)/, "busy"],
  [/^(SQLITE_(READONLY|CANTOPEN|PERM)|EROFS|EACCES|EPERM|ENOTDIR|EEXIST|EISDIR|ENOENT)/, "unwritable"],
];

export function unusable(file: string, cause: Cause): Problem {
  const [what, hint] = CAUSES[cause];
  return new Problem(`history-${cause}`, `The history file ${file} ${what}.`, hint, 503);
}

/** Turns any database error into a `Problem` with a cause and a next step. */
export function failureOf(error: unknown, file: string): Problem {
  if (isProblem(error)) return error;
  const { code = "", message } = error as NodeJS.ErrnoException;
  const cause = CAUSE_OF_CODE.find(([pattern]) => pattern.test(code))?.[1];
  if (cause) return unusable(file, cause);
  if (/MODULE_NOT_FOUND|DLOPEN/.test(code)) {
    const hint = "Install Skewboard again with its optional dependencies, or add --no-history.";
    return new Problem("history-unavailable", "SQLite's library for this system is not installed.", hint, 503);
  }
  return new Problem("history-failed", `The history file ${file} cannot be used: ${message}.`, MOVE_IT, 503);
}

/** Whether the failure may be temporary, so that recording is tried again. A damaged file is never touched again. */
export function mayPass({ code }: Problem): boolean {
  return ["history-full", "history-busy", "history-unwritable"].includes(code);
}
