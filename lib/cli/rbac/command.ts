import { Option } from "commander";
import { TIERS, type Tier } from "@/lib/core/evidence/roles";
import type { AddCommand } from "../command";
import { examples } from "../command";

export const addRbac: AddCommand = (program, finish) => {
  program
    .command("rbac")
    .description("print the ClusterRole and Role that every check needs")
    .addOption(
      new Option("--tier <tier>", "inventory is enough for the nodes and their versions")
        .choices(TIERS)
        .default("readiness"),
    )
    .addHelpText("after", examples("skewboard rbac | kubectl apply -f -"))
    .action(async (options: { tier: Tier }) => finish(await (await import("./run")).rbac(options)));
};
