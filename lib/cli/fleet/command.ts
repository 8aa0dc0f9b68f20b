import type { AddCommand } from "../command";
import { examples, outputOption } from "../command";
import { withSharedOptions } from "../options";
import type { FleetOptions } from "./run";

export const addFleet: AddCommand = (program, finish) => {
  withSharedOptions(
    program
      .command("fleet")
      .description("print what must be upgraded and by when, most urgent first")
      .addOption(outputOption("table", "csv", "json", "markdown", "html")),
  )
    .addHelpText("after", examples("skewboard fleet --all-contexts", "skewboard fleet --all-contexts -o markdown"))
    .action(async (options: FleetOptions) => finish(await (await import("./run")).fleet(options)));
};
