import type { AddCommand } from "../command";
import { examples, outputOption } from "../command";
import { withSharedOptions } from "../options";
import type { AdvisoriesOptions } from "./run";

export const addAdvisories: AddCommand = (program, finish) => {
  withSharedOptions(
    program
      .command("advisories")
      .description("print which nodes are exposed to advisories, by when they must be fixed, and when each was")
      .argument("[id]", "one advisory, for each node that is or was exposed to it")
      .addOption(outputOption("table", "csv", "json", "markdown")),
  )
    .addHelpText(
      "after",
      examples("skewboard advisories --all-contexts", "skewboard advisories CVE-2026-53488 -o csv > evidence.csv"),
    )
    .action(async (id: string | undefined, options: AdvisoriesOptions) =>
      finish(await (await import("./run")).advisories(id, options)),
    );
};
