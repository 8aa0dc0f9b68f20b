import { Command } from "commander";
import manifest from "@/package.json";
import { addAddons } from "./addons/command";
import { addAdvisories } from "./advisories/command";
import { addCheck } from "./check/command";
import { addCollect } from "./collect/command";
import type { AddCommand } from "./command";
import { examples } from "./command";
import { addDiff } from "./diff/command";
import { addFleet } from "./fleet/command";
import { addLifecycle } from "./lifecycle/command";
import { addNodes } from "./nodes/command";
import { addRbac } from "./rbac/command";
import { addServe } from "./serve/command";
import { addSnapshot } from "./snapshot/command";
import { addVerify } from "./verify/command";

const COMMANDS: readonly AddCommand[] = [
  addServe,
  addNodes,
  addAddons,
  addAdvisories,
  addCheck,
  addFleet,
  addSnapshot,
  addVerify,
  addDiff,
  addCollect,
  addRbac,
  addLifecycle,
];

export function createProgram(finish: (exitCode: number) => void): Command {
  const program = new Command("skewboard")
    .description("Shows what every Kubernetes node runs, flags version skew, and says whether an upgrade is safe.")
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError("  Add --help to see the commands and flags.")
    .addHelpText(
      "after",
      examples(
        "skewboard --open                 the dashboard, on kubectl's current context",
        "skewboard --demo                 the dashboard, on sample clusters",
        "skewboard nodes -o csv           the inventory",
        "skewboard addons                 the add-ons, and whether each is in its range",
        "skewboard advisories             which nodes are exposed, and by when they must be fixed",
        "skewboard check --target next    is the next minor safe, and in which order?",
        "skewboard verify --target 1.34   is the upgrade finished?",
        "skewboard serve --help           the dashboard's flags",
      ),
    );

  for (const add of COMMANDS) add(program, finish);
  return program;
}

/**
 * Flags may precede the command, as with kubectl, and flags alone mean serve.
 * Commander's own default command would take a mistyped command for serve's argument.
 */
export function withCommandFirst({ commands }: Command, args: readonly string[]): string[] {
  const [first = "--"] = args;
  if (!first.startsWith("-") || ["-h", "--help", "-V", "--version"].includes(first)) return [...args];
  const withValue = commands
    .flatMap(({ options }) => options.filter(({ required }) => required))
    .flatMap(({ short, long }) => [short, long]);
  const at = args.findIndex(
    (arg, index) => commands.some((command) => command.name() === arg) && !withValue.includes(args[index - 1]),
  );
  return at < 0 ? ["serve", ...args] : [...args.slice(at, at + 1), ...args.toSpliced(at, 1)];
}
