import { InvalidArgumentError } from "commander";
import type { Condition } from "@/lib/core/conditions/condition";
import { parseCondition } from "@/lib/core/conditions/parse";
import { parseMoment } from "@/lib/core/history/time";
import { FIXED_KEYS } from "@/lib/core/inventory/key-names";
import { parseKey, parseSort } from "@/lib/core/inventory/parse-query";
import { parseSelector } from "@/lib/core/model/selector";
import type { AddCommand } from "../command";
import { examples, outputOption } from "../command";
import { collect, flagParser, withSharedOptions } from "../options";
import type { NodesOptions } from "./run";

/** Refuses a second condition, which would otherwise silently replace the first. */
function parseOneCondition(text: string, earlier: Condition | undefined): Condition {
  if (earlier) throw new InvalidArgumentError('Give --where once, and join comparisons with "and" or "or".');
  return flagParser(parseCondition)(text);
}

export const addNodes: AddCommand = (program, finish) => {
  withSharedOptions(
    program
      .command("nodes")
      .description("print the inventory")
      .addOption(outputOption("table", "wide", "csv", "json"))
      .option("--group-by <key>", `one of ${FIXED_KEYS.join(", ")} or label:<key>`, flagParser(parseKey))
      .option("--filter <key=value>", "keep matching nodes; repeating a key means or", collect)
      .option("--where <condition>", "compare versions: 'containerd<1.7.29 or kernel<6.1.150'", parseOneCondition)
      .option("--uncompared", "list the nodes that --where could not compare instead")
      .option("--sort <key>", "sort by a key; with - first for descending", flagParser(parseSort))
      .option(
        "--at <time>",
        "answer from history: a date, a time, or an age such as 7d",
        flagParser((text) => parseMoment(text, Date.now())),
      )
      .option("--search <text>", "keep nodes that have every word")
      .option("-l, --selector <selector>", "a label selector, as for kubectl", flagParser(parseSelector)),
  )
    .addHelpText(
      "after",
      examples(
        "skewboard nodes --group-by pool -o wide",
        "skewboard nodes --filter skew=too-old -o csv",
        "skewboard nodes --where 'kubelet<1.33' --sort kubelet",
        "skewboard nodes --at 2026-11-01 -o csv",
        "kubectl get nodes -o wide | skewboard nodes -f -",
      ),
    )
    .action(async (options: NodesOptions) => finish(await (await import("./run")).nodes(options)));
};
