import { Option } from "commander";
import { parseTargetVersion } from "@/lib/core/versions/target-version";
import type { AddCommand } from "../command";
import { examples, outputOption } from "../command";
import { collect, flagParser, parseDuration, withSharedOptions } from "../options";
import type { VerifyOptions } from "./run";

export const addVerify: AddCommand = (program, finish) => {
  withSharedOptions(
    program
      .command("verify")
      .description("tell whether an upgrade is finished, and nothing is worse than before")
      .option(
        "--target <version>",
        "a minor such as 1.34, a patch, a vendor's build, or current for the control plane's version",
        flagParser((text) => (text === "current" ? text : parseTargetVersion(text))),
      )
      .option(
        "--roll <pool>",
        "each node of this pool, or of all, must be new or have a new kernel, OS or image (repeats)",
        collect,
      )
      .option("--baseline <file>", "a snapshot from before the upgrade, or any file that -f reads")
      .addOption(
        new Option("--wait <time>", "check again until it is finished, for at most this long, such as 2h")
          .argParser(parseDuration)
          .conflicts(["filename", "demo"]),
      )
      .option(
        "--accept <name>",
        "accept the state of a pool or NAMESPACE/WORKLOAD as intended; NAME=2 accepts it only while it has at least 2 nodes or ready pods (repeats)",
        collect,
      )
      .addOption(outputOption("text", "json", "markdown", "html", "junit")),
  )
    .addHelpText("after", "\nExit codes: 0 finished, 1 not finished, 2 bad usage or an unreadable cluster, 3 unknown.")
    .addHelpText(
      "after",
      examples(
        "skewboard snapshot > before.json",
        "skewboard verify --target 1.34 --baseline before.json --wait 2h -o markdown > ticket.md",
        "skewboard verify --roll general --baseline before.json",
      ),
    )
    .action(async (options: VerifyOptions) => finish(await (await import("./run")).verify(options)));
};
