// Runs a kubeconfig's exec plugin. Its output, arguments and environment may hold credentials: no error quotes them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { onExit } from "signal-exit";
import * as z from "zod";
import { parseJson } from "@/lib/core/common/json";
import { Problem } from "@/lib/core/common/problem";
import { formatDuration } from "@/lib/core/common/text";
import { scoped, unlessAborted } from "../abort";
import { errorCodeOf } from "../http/problems";
import { authorityOf, type Credentials } from "./credentials";
import type { ClusterEntry, ExecEntry } from "./file";
import type { Context, Environment } from "./find";
import { canDetach, killTree } from "./process-tree";

export interface LoginOptions {
  readonly env: Environment;
  readonly timeoutMs: number;
}

const MOST_OUTPUT = 1024 * 1024;

const execCredential = z.object({
  status: z.object({
    token: z.string().nullish(),
    clientCertificateData: z.string().nullish(),
    clientKeyData: z.string().nullish(),
    expirationTimestamp: z.string().nullish(),
  }),
});

export async function runPlugin(
  exec: ExecEntry,
  context: Context,
  { env, timeoutMs }: LoginOptions,
  signal: AbortSignal,
): Promise<Credentials> {
  const plugin = `The login plugin ${path.basename(exec.command)}`;
  const tryKubectl = `Run kubectl get nodes in the context "${context.name}" to log in or to see the plugin's message.`;
  const failed = (how: string): Problem => new Problem("plugin-failed", `${plugin} ${how}.`, tryKubectl);

  const interactive = Boolean(process.stdin.isTTY) && exec.interactiveMode !== "Never";
  if (!interactive && exec.interactiveMode === "Always") throw failed("needs a terminal, and there is none");
  const spec = { interactive, cluster: exec.provideClusterInfo ? clusterInfoOf(context.cluster) : undefined };
  const variables = {
    ...env,
    ...Object.fromEntries(exec.env.map(({ name, value }) => [name, value])),
    KUBERNETES_EXEC_INFO: JSON.stringify({ kind: "ExecCredential", apiVersion: exec.apiVersion, spec }),
  };

  const output = await scoped(signal, async (running, abort) => {
    const detached = canDetach();
    const child = spawn(exec.command, exec.args, {
      detached,
      env: variables as Environment as NodeJS.ProcessEnv,
      // A person at a terminal must see a prompt or a device code. A log must not.
      stdio: [interactive ? "inherit" : "ignore", "pipe", process.stderr.isTTY ? "inherit" : "ignore"],
    });
    const timer = setTimeout(() => {
      const message = `${plugin} did not finish within ${formatDuration(timeoutMs)}. It may be waiting for a login.`;
      abort(new Problem("plugin-timeout", message, `${tryKubectl} A longer --request-timeout gives it more time.`));
    }, timeoutMs);
    const forgetAtExit = onExit(() => killTree(child, detached));
    let hasFinished = false;
    running.addEventListener("abort", () => {
      clearTimeout(timer);
      forgetAtExit();
      // A plugin that finished may have left an agent running on purpose.
      if (!hasFinished) killTree(child, detached);
      // The plugin's own child processes may hold the pipe open, so it is closed here.
      child.stdout.destroy();
    });

    let printed = "";
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
      printed += chunk;
      if (printed.length > MOST_OUTPUT) abort(failed("printed far more than a credential"));
    });
    child.on("error", (error) => {
      const code = errorCodeOf(error);
      const hint = exec.installHint?.trim() || "Install it, and check that it is on the PATH of this process.";
      if (code === "ENOENT") abort(new Problem("plugin-missing", `${plugin} is not installed.`, hint));
      else abort(failed(`could not be started (${code})`));
    });
    const [status, killedBy] = await unlessAborted(once(child, "close"), running);
    hasFinished = true;
    if (status !== 0) throw failed(killedBy ? `was ended by ${killedBy}` : `failed with exit code ${status}`);
    return printed;
  });

  const credentials = toCredentials(output);
  if (!credentials) throw failed("printed no credential");
  return credentials;
}

function clusterInfoOf(cluster: ClusterEntry): object {
  const { extensions, "certificate-authority": _file, ...shared } = cluster;
  return {
    ...shared,
    "certificate-authority-data": authorityOf(cluster),
    config: extensions?.find(({ name }) => name === "client.authentication.k8s.io/exec")?.extension,
  };
}

function toCredentials(output: string): Credentials | null {
  const status = execCredential.safeParse(parseJson(output)).data?.status;
  const base64 = (pem?: string | null): string | undefined => (pem ? Buffer.from(pem).toString("base64") : undefined);
  const credentials = {
    token: status?.token?.trim(),
    certData: base64(status?.clientCertificateData),
    keyData: base64(status?.clientKeyData),
    expiresAt: Date.parse(status?.expirationTimestamp ?? "") || undefined,
  };
  return credentials.token || (credentials.certData && credentials.keyData) ? credentials : null;
}
