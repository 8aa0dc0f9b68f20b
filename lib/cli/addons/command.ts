import { parseTarget } from "@/lib/core/assess/target";
import type { AddCommand } from "../command";
import { examples, outputOption } from "../command";
import { flagParser, withSharedOptions } from "../options";
import type { AddonsOptions } from "./run";

export const addAddons: AddCommand = (program, finish) => {
  withSharedOptions(
    program
      .command("addons")
      .description("print the add-ons, and whether each is in its published range")
      .option("--target <minor>", "a minor such as 1.35, next or current", flagParser(parseTarget), "current")
      .addOption(outputOption("table", "csv", "json")),
  )
    .addHelpText("after", examples("skewboard addons --target next", "skewboard addons --all-contexts -o csv"))
    .action(async (options: AddonsOptions) => finish(await (await import("./run")).addons(options)));
};
