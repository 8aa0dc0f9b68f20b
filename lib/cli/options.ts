import { type Command, InvalidArgumentError, Option } from "commander";
import { DAY_MS, HOUR_MS } from "@/lib/core/common/durations";
import { detailOf, Problem } from "@/lib/core/common/problem";
import { printable } from "@/lib/core/common/text";
import type { PolicyChoice } from "@/lib/core/model/skew";
import { RULES } from "@/lib/core/rules/registry";

/** The flags of every command that reads clusters. */
export interface SharedOptions {
  kubeconfig?: string;
  context?: string[];
  allContexts?: boolean;
  filename?: string[];
  controlPlane?: string;
  complete?: boolean;
  demo?: boolean;
  config?: string;
  skip?: string[];
  policy: PolicyChoice;
  asOf?: string;
  requestTimeout: number;
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Lets one of the product's own parsers check a flag. */
export function flagParser<T>(parse: (text: string) => T): (text: string) => T {
  return (text) => {
    try {
      return parse(text);
    } catch (error) {
      const { message, hint = "" } = detailOf(error);
      throw new InvalidArgumentError(`${message} ${hint}`);
    }
  };
}

/** Refuses an empty name, so that an unset shell variable does not select every owner. */
export function ownerName(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("Give the owner's name.");
  return text.trim();
}

function collectRule(id: string, earlier?: string[]): string[] {
  if (RULES.some((rule) => rule.id === id)) return collect(id, earlier);
  throw new InvalidArgumentError(`The rules are ${RULES.map((rule) => rule.id).join(", ")}.`);
}

function parseDay(text: string): string {
  if (/^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text)) return text;
  throw new InvalidArgumentError("Give a day as YYYY-MM-DD.");
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: HOUR_MS };

export function parseDuration(text: string): number {
  const [, amount, unit = "s"] = /^(\d+(?:\.\d+)?)(ms|s|m|h)?$/.exec(text) ?? [];
  const milliseconds = Math.round(Number(amount) * (UNIT_MS[unit] ?? 0));
  if (milliseconds > 0 && milliseconds <= DAY_MS) return milliseconds;
  throw new InvalidArgumentError("Give a time above zero and up to 24h, such as 30s or 2m.");
}

export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a number up to 65535, or 0 for any free port.");
}

/** In place of Commander's own check, which names no cause when a shell has turned -f dir/*.yaml into several paths. */
function refuseExcessArguments(command: Command): void {
  const { registeredArguments, args } = command;
  const excess = registeredArguments.at(-1)?.variadic ? undefined : args[registeredArguments.length];
  if (excess === undefined) return;
  const hint = command.opts().filename
    ? "-f takes one path. Give the folder, as in -f dir, or put -f before each file."
    : "Add --help to see the commands and flags.";
  throw new Problem("bad-usage", `"${printable(excess)}" is one argument too many for ${command.name()}.`, hint);
}

export function withSharedOptions(command: Command): Command {
  const live = ["kubeconfig", "context", "allContexts"];
  return command
    .allowExcessArguments()
    .hook("preAction", refuseExcessArguments)
    .optionsGroup("Source (by default, kubectl's current context):")
    .option("--kubeconfig <path>", "the kubeconfig to read")
    .option("--context <name>", "a context to read (repeats)", collect)
    .addOption(new Option("--all-contexts", "read every context").conflicts("context"))
    .addOption(
      new Option("-f, --filename <path>", "kubectl's saved output, or a folder of it; - is standard input (repeats)")
        .argParser(collect)
        .conflicts(live),
    )
    .option("--control-plane <version>", "the control plane's version, for files")
    .option("--complete", "the files are full lists, from all namespaces and with no filter")
    .addOption(new Option("--demo", "use the sample fleet").conflicts([...live, "filename"]))
    .addOption(
      new Option("--request-timeout <time>", "how long to wait for one request")
        .argParser(parseDuration)
        .default(30_000, "30s"),
    )
    .optionsGroup("Judging:")
    .option("--config <path>", "the settings file (default: skewboard.yaml, if there is one)")
    .option("--skip <rule>", "leave a rule out (repeats)", collectRule)
    .addOption(
      new Option("--policy <policy>", "auto applies GKE's and OpenShift's narrower skew")
        .choices(["auto", "upstream"])
        .default("auto"),
    )
    .option("--as-of <day>", "judge support dates and waivers as of YYYY-MM-DD", parseDay);
}
