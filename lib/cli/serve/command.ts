import { InvalidArgumentError } from "commander";
import type { AddCommand } from "../command";
import { examples } from "../command";
import { parseDuration, parsePort, withSharedOptions } from "../options";
import type { ServeOptions } from "./run";

function parseDays(text: string): number {
  if (/^[1-9]\d{0,4}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number of days, from 1. To keep nothing, use --no-history.");
}

export const addServe: AddCommand = (program, finish) => {
  withSharedOptions(
    program
      .command("serve")
      .description("serve the dashboard (the default)")
      .option("--port <port>", "the port", parsePort, 3000)
      .option("--host <address>", "the address; beyond loopback it needs SKEWBOARD_TOKEN or a proxy", "127.0.0.1")
      .option("--open", "open the dashboard in a browser")
      .option("--auth-proxy-header <name>", "let in requests on which a sign-in proxy has set this header")
      .option(
        "--refresh-verdicts <time>",
        "judge each cluster's next upgrade this often, such as 30m, for the metrics",
        parseDuration,
      )
      .option("--no-history", "record no history")
      .option("--history-days <days>", "delete older history of the clusters that are followed", parseDays),
  )
    .addHelpText(
      "after",
      examples("skewboard serve --all-contexts --open", "skewboard serve -f nodes.json --control-plane 1.34"),
    )
    .action(async (options: ServeOptions) => finish(await (await import("./run")).serve(options)));
};
