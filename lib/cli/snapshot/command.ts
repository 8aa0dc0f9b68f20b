import type { AddCommand } from "../command";
import { examples } from "../command";
import { withSharedOptions } from "../options";
import type { SnapshotOptions } from "./run";

export const addSnapshot: AddCommand = (program, finish) => {
  withSharedOptions(
    program
      .command("snapshot")
      .description("print all that the clusters report, as one JSON file for -f, diff and verify")
      .option("--save", "record it in history instead"),
  )
    .addHelpText("after", examples("skewboard snapshot > before.json", "skewboard snapshot --all-contexts --save"))
    .action(async (options: SnapshotOptions) => finish(await (await import("./run")).snapshot(options)));
};
