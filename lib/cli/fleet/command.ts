import { parseTag } from "@/lib/core/report/fleet-view";
import type { AddCommand } from "../command";
import { examples, outputOption } from "../command";
import { flagParser, ownerName, withSharedOptions } from "../options";
import type { FleetOptions } from "./run";

export const addFleet: AddCommand = (program, finish) => {
  withSharedOptions(
    program
      .command("fleet")
      .description("print what must be upgraded and by when, most urgent first")
      .option("--owner <name>", "only the clusters of this owner", ownerName)
      .option(
        "--tag <key=value>",
        "only the clusters with this tag in the settings (repeats)",
        (text, earlier: string[] = []) => [...earlier, flagParser(parseTag)(text)],
      )
      .option("--group-by <tag>", "group the clusters by this tag, with totals")
      .addOption(outputOption("table", "csv", "json", "markdown", "html")),
  )
    .addHelpText(
      "after",
      examples(
        "skewboard fleet --all-contexts",
        "skewboard fleet --all-contexts --tag env=prod --group-by owner -o html > fleet.html",
      ),
    )
    .action(async (options: FleetOptions) => finish(await (await import("./run")).fleet(options)));
};
