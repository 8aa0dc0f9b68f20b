import { Readable } from "node:stream";
import { vi } from "vitest";
import { runCommand } from "@/lib/cli/program";
import { tempFolder } from "./fake-api-server";

/** Runs a command in this process, which is many times quicker than starting the build. Only one may run at a time. */
export async function skewboard(args: string | string[], { input = "", dataFolder = tempFolder() } = {}) {
  const output = { stdout: "", stderr: "" };
  const spies = [
    vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from([Buffer.from(input)]) as typeof process.stdin),
    ...(["stdout", "stderr"] as const).map((name) =>
      vi.spyOn(process[name], "write").mockImplementation((text, done) => {
        output[name] += text;
        if (typeof done === "function") (done as () => void)();
        return true;
      }),
    ),
  ];
  vi.stubEnv("SKEWBOARD_DATA_DIR", dataFolder);
  try {
    return { code: await runCommand(typeof args === "string" ? args.split(" ") : args), ...output };
  } finally {
    vi.unstubAllEnvs();
    for (const spy of spies) spy.mockRestore();
  }
}
