import { InvalidArgumentError, Option } from "commander";
import { parseTarget } from "@/lib/core/assess/target";
import { STRATEGIES } from "@/lib/core/model/move";
import { parseRoll, type Roll } from "@/lib/core/model/roll";
import { faultInValue } from "@/lib/core/plan/placeholders";
import { PLATFORMS } from "@/lib/core/platforms/registry";
import type { AddCommand } from "../command";
import { examples, outputOption } from "../command";
import { flagParser, ownerName, withSharedOptions } from "../options";
import type { CheckOptions } from "./run";

const LOCKSTEP_PLATFORMS = PLATFORMS.filter(({ defaultStrategy }) => defaultStrategy === "lockstep").map(
  ({ title }) => title,
);

function collectValue(text: string, earlier?: ReadonlyMap<string, string>): Map<string, string> {
  const [, name, value = ""] = /^([\w.]+)=(.*)$/s.exec(text) ?? [];
  const fault = name === undefined ? "Write it like REGION=eu-west-1." : faultInValue(name, value);
  if (name === undefined || fault) throw new InvalidArgumentError(fault ?? "");
  return new Map(earlier).set(name, value);
}

function collectPool(name: string, earlier: Roll = []): Roll {
  return flagParser((given) => parseRoll([...earlier, given]))(name);
}

export const addCheck: AddCommand = (program, finish) => {
  withSharedOptions(
    program
      .command("check")
      .description("judge an upgrade, a patch or a roll, and print its plan")
      .option(
        "--target <version>",
        "a minor such as 1.35, a patch such as 1.35.2, next or current",
        flagParser(parseTarget),
        "next",
      )
      .option(
        "--roll <pool>",
        "also give every node of this pool a new image or OS (repeats; all for every pool)",
        collectPool,
      )
      .addOption(outputOption("text", "json", "markdown", "html", "junit", "script"))
      .option("--info", "list the findings that need no action, and the rules that do not apply")
      .option("--scripts", "print each step's guarded script, not just its main command")
      .option(
        "--fill <name=value>",
        "put a value in for a placeholder, such as REGION=eu-west-1 (repeats)",
        collectValue,
      )
      .addOption(
        new Option(
          "--strategy <strategy>",
          `by default lockstep on ${LOCKSTEP_PLATFORMS.join(", ")} and self-hosted clusters that are not recognised, else fewest-drains`,
        ).choices(STRATEGIES),
      )
      .option(
        "--manifests <path>",
        "also judge rendered manifests: a file, a folder or - (repeats)",
        (path, earlier: string[] = []) => [...earlier, path],
      )
      .option("--owner <name>", "list only this owner's findings, and exit by them", ownerName)
      .option("--baseline <file>", "an earlier check -o json: only what is new since then decides the exit code")
      .option("--nodes-only", "skip rules that need more than nodes and the control plane's version")
      .option("--require-all", "make the verdict unknown if any rule lacks evidence, even one that only warns")
      .option("--strict", "exit 1 on a warning too"),
  )
    .addHelpText("after", "\nExit codes: 0 ready, 1 blocked, 2 bad usage or an unreadable cluster, 3 unknown.")
    .addHelpText(
      "after",
      examples(
        "skewboard check --target 1.36 -o markdown > ticket.md",
        "skewboard check --target current --roll general",
        "skewboard check --all-contexts --baseline accepted.json",
        "skewboard check --all-contexts --require-all --strict -o junit",
      ),
    )
    .action(async (options: CheckOptions) => finish(await (await import("./run")).check(options)));
};
