import { detailOf } from "@/lib/core/common/problem";
import { EXIT } from "./exit-code";
import { runCommand } from "./program";
import { tellProblem } from "./terminal";

/** Node's own exit code for a crash is 1, which here means "blocked". */
function fail(error: unknown): never {
  tellProblem(detailOf(error));
  process.exit(EXIT.failure);
}

process.on("uncaughtException", fail);
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // EPIPE means that a reader such as head has closed the pipe. That is no failure, and the exit code still gives the
  // verdict.
  if (error.code !== "EPIPE") fail(error);
});

process.exit(await runCommand(process.argv.slice(2)));
