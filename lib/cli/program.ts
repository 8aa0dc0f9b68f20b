import { Command, CommanderError, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { detailOf } from "@/lib/core/common/problem";
import { printable } from "@/lib/core/common/text";
import manifest from "@/package.json";
import { EXIT } from "./exit-code";
import { badUsage } from "./options";
import { print, tellProblem } from "./terminal";

interface CommandModule {
  readonly command: CommandUnknownOpts;
  readonly examples: readonly string[];
  /** What the exit codes mean, if they tell more than success and failure. */
  readonly exitCodes?: string;
  /** Takes the values of the flags and then the arguments, and gives the exit code. */
  run(options: object, ...operands: unknown[]): Promise<number>;
}

/** Only the command that runs is loaded, so that it starts quickly. */
const COMMANDS = new Map<string, () => Promise<CommandModule>>([
  ["serve", () => import("./serve/command")],
  ["nodes", () => import("./nodes/command")],
  ["addons", () => import("./addons/command")],
  ["advisories", () => import("./advisories/command")],
  ["check", () => import("./check/command")],
  ["fleet", () => import("./fleet/command")],
  ["snapshot", () => import("./snapshot/command")],
  ["verify", () => import("./verify/command")],
  ["diff", () => import("./diff/command")],
  ["collect", () => import("./collect/command")],
  ["rbac", () => import("./rbac/command")],
  ["lifecycle", () => import("./lifecycle/command")],
]);

const EXAMPLES = [
  "skewboard --open                 the dashboard, on kubectl's current context",
  "skewboard --demo                 the dashboard, on sample clusters",
  "skewboard nodes -o csv           the inventory",
  "skewboard addons                 is each add-on in its supported range?",
  "skewboard advisories             which nodes are exposed to a CVE?",
  "skewboard check --target next    is the next minor safe, and in which order?",
  "skewboard verify --target 1.34   is the upgrade finished?",
  "skewboard serve --help           the dashboard's flags",
];

/** Runs one command line to its end, and gives its exit code. */
export async function runCommand(given: readonly string[]): Promise<number> {
  let exitCode: number = EXIT.failure;
  const program = new Command("skewboard")
    .description("Shows what every Kubernetes node runs, flags version skew, and says whether an upgrade is safe.")
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError("  Add --help to see the commands and flags.")
    .allowExcessArguments()
    .hook("preAction", (_, command) => refuseExcessArguments(command))
    .addHelpText("after", examplesHelp(EXAMPLES));
  try {
    const args = await withCommandFirst(given);
    const named = COMMANDS.get(args[0] ?? "");
    // The help, and the suggestion for a mistyped command, need every command.
    for (const load of named ? [named] : COMMANDS.values()) {
      const { command, examples, exitCodes, run } = await load();
      program.addCommand(command.copyInheritedSettings(program));
      const last = command.commands[0]?.copyInheritedSettings(program) ?? command;
      if (exitCodes) last.addHelpText("after", `\nExit codes: ${exitCodes}`);
      last.addHelpText("after", examplesHelp(examples));
      last.action(async () => {
        exitCode = await run(last.opts(), ...last.processedArgs);
      });
    }
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      // Commander has printed its help or an error. Wait until that is flushed, since the process is about to exit.
      await print("");
      return error.exitCode === 0 ? EXIT.success : EXIT.failure;
    }
    tellProblem(detailOf(error));
  }
  return exitCode;
}

function examplesHelp(examples: readonly string[]): string {
  return ["\nExamples:", ...examples].join("\n  ");
}

/**
 * Flags may precede the command, as with kubectl, and flags alone mean serve.
 * Commander's own default command would take a mistyped command for serve's argument.
 */
async function withCommandFirst(args: readonly string[]): Promise<readonly string[]> {
  const [first = "--"] = args;
  if (!first.startsWith("-") || ["-h", "--help", "-V", "--version"].includes(first)) return args;
  for (const [index, arg] of args.entries()) {
    const options = (await COMMANDS.get(arg)?.())?.command.options;
    // A command's name may also be a flag's value, as in --context fleet.
    const before = args[index - 1] ?? "";
    const isValue =
      /^(-\w|--[\w-]+)$/.test(before) && !options?.some(({ long, required }) => long === before && !required);
    if (options && !isValue) return [arg, ...args.toSpliced(index, 1)];
  }
  return ["serve", ...args];
}

/** Replaces Commander's own check, so that the error can explain a shell glob such as -f dir/*.yaml. */
function refuseExcessArguments(command: CommandUnknownOpts): void {
  const { registeredArguments, args } = command;
  const excess = args[registeredArguments.length];
  if (excess === undefined) return;
  const hint = command.opts().filename
    ? "-f takes one path. Give the folder, as in -f dir, or put -f before each file."
    : "Add --help to see the commands and flags.";
  throw badUsage(`"${printable(excess)}" is one argument too many for ${command.name()}.`, hint);
}
