import type { AddCommand } from "../command";
import { examples } from "../command";

export const addLifecycle: AddCommand = (program, finish) => {
  program
    .command("lifecycle")
    .description("manage the support dates")
    .command("update")
    .description("refresh the support dates and the newest patches from endoflife.date")
    .option("--from <url>", "a mirror of its v1 API")
    .addHelpText("after", examples("skewboard lifecycle update"))
    .action(async (options: { from?: string }) => finish(await (await import("./run")).lifecycleUpdate(options)));
};
