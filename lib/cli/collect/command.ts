import type { AddCommand } from "../command";
import { examples } from "../command";
import type { CollectOptions } from "./run";

export const addCollect: AddCommand = (program, finish) => {
  program
    .command("collect")
    .description("print a script that saves what Skewboard reads to cluster.txt, using only kubectl")
    .option("--kubeconfig <path>", "the kubeconfig that the script is to use (default: kubectl's)")
    .option("--context <name>", "the context that the script is to use (default: the current one)")
    .addHelpText(
      "after",
      examples("skewboard collect > collect.sh", "skewboard collect | sh && skewboard check -f cluster.txt"),
    )
    .action(async (options: CollectOptions) => finish(await (await import("./run")).collect(options)));
};
