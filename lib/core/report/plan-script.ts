import type { Readiness } from "@/lib/core/assess/schema";
import { shellQuote } from "@/lib/core/common/shell";
import { listOf } from "@/lib/core/common/text";
import { holdsPlaceholder } from "@/lib/core/plan/placeholders";
import { isComment } from "@/lib/core/platforms/commands/guard";
import { indent } from "@/lib/core/platforms/commands/script";
import { noReturnSentence } from "./wording";

const ASK = [
  "# Succeeds if the step is to run.",
  "ask() {",
  "  local answer",
  "  while true; do",
  '    read -r -p "$1 " answer || exit 1',
  "    case $answer in",
  "      y) return 0 ;;",
  "      s) return 1 ;;",
  "      q) exit 1 ;;",
  "    esac",
  "  done",
  "}",
];

const RUN = "'Run it? y runs, s skips, q quits:'";
const BY_HAND = "'Do this by hand. y or s goes on, q quits:'";

function say(...texts: readonly string[]): string {
  return `printf '%s\\n' ${texts.map(shellQuote).join(" ")}`;
}

/** The whole plan as one Bash script, which shows each step and asks before it runs it. */
export function toPlanScript(readiness: Readiness): string {
  const { cluster, summary, plan, planNotes, pointOfNoReturn, checksAfter, placeholders } = readiness;

  const part = (heading: string, notes: readonly string[], commands: readonly string[]): string[] => {
    const runnable = commands.filter((line) => !isComment(line));
    const open = placeholders.filter(({ name }) => runnable.some((line) => holdsPlaceholder(line, name)));
    const shown = say("", `== ${heading}`, ...notes, ...commands.map((line) => `    ${line}`));
    if (open.length > 0) {
      const names = listOf(
        open.map(({ name }) => name),
        9,
      );
      return ["", shown, say(`It cannot run until you fill in ${names}.`), `ask ${BY_HAND} || true`];
    }
    if (runnable.length === 0) return ["", shown, `ask ${BY_HAND} || true`];
    // The commands go in the body of the `if` and not in its condition, where Bash would ignore a failure.
    return ["", shown, `if ask ${RUN}; then`, ...indent(runnable), "fi"];
  };

  const lines = [
    "#!/usr/bin/env bash",
    "# An upgrade plan from Skewboard. It stops at the first failure: run it again, and skip what is done.",
    "set -eo pipefail",
    "",
    ...ASK,
    "",
    say(`${cluster}: ${summary}`),
    ...planNotes.flatMap(({ text, commands }) => part("Before you start", [text], commands)),
    ...plan.flatMap(({ title, notes, commands }, index) => [
      ...(pointOfNoReturn?.step === index + 1
        ? part(
            "Back up",
            [noReturnSentence(pointOfNoReturn), pointOfNoReturn.backup.text],
            pointOfNoReturn.backup.commands,
          )
        : []),
      ...part(`Step ${index + 1} of ${plan.length}: ${title}`, notes, commands),
    ]),
    ...checksAfter.flatMap(({ text, commands }) => part("Check", [text], commands)),
  ];
  return `${lines.join("\n")}\n`;
}
