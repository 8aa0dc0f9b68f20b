import { existsSync, statSync } from "node:fs";
import { isIPv6 } from "node:net";
import os from "node:os";
import path from "node:path";
import { isPresent, unique } from "@/lib/core/common/collections";
import { isProblem, Problem } from "@/lib/core/common/problem";
import { listOf } from "@/lib/core/common/text";
import { badKubeconfig, type ClusterEntry, type ConfigFile, readConfigFile, type UserEntry } from "./file";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface ConfigSearch {
  /** The value of --kubeconfig. */
  path?: string;
  env: Environment;
  serviceAccountDir?: string;
}

export interface Context {
  readonly name: string;
  readonly cluster: ClusterEntry;
  readonly user: UserEntry;
}

export interface Config {
  /** Where the configuration was found, to be shown in the terminal. */
  readonly origin: string;
  /** The kubeconfig's paths, if another process could read them too. Empty for a pipe or a service account. */
  readonly files: readonly string[];
  readonly currentContext: string | null;
  readonly contexts: string[];
  resolve(context: string): Context;
}

const SERVICE_ACCOUNT_DIR = "/var/run/secrets/kubernetes.io/serviceaccount";

/** kubectl's order: the flag; else KUBECONFIG or, without it, the home file; else the pod's service account. */
export function findConfig({ path: explicit, env, serviceAccountDir }: ConfigSearch): Config | null {
  if (explicit !== undefined) {
    const config = fromFiles([explicit]);
    if (config) return config;
    const fault = existsSync(explicit) ? "has no contexts" : "does not exist";
    throw badKubeconfig(`The kubeconfig ${explicit} ${fault}.`, "Check the path given to --kubeconfig.");
  }
  const files = env.KUBECONFIG
    ? env.KUBECONFIG.split(path.delimiter).filter(Boolean)
    : [path.join(env.HOME || os.homedir(), ".kube", "config")];
  return fromFiles(files) ?? fromServiceAccount(env, serviceAccountDir ?? SERVICE_ACCOUNT_DIR);
}

function fromFiles(names: string[]): Config | null {
  const paths = unique(names.map((name) => path.resolve(name)));
  const read = parsedOnChange(paths);
  const files = read();
  const contexts = contextNamesOf(files);
  if (contexts.length === 0) return null;
  const found = paths.filter((file) => existsSync(file));
  return {
    origin: found.join(", "),
    // Such a name as /dev/stdin means another file in each process.
    files: found.some((file) => isPipe(file) || /^\/(dev\/(fd\/|stdin)|proc\/)/.test(file)) ? [] : found,
    currentContext: files.map((file) => file["current-context"]).find(Boolean) ?? null,
    contexts,
    // Logging in often rewrites the file, so it is read again. A change of the context's server is ignored.
    resolve(name) {
      const original = contextIn(files, name);
      try {
        // Opening a pipe again would wait for ever.
        const latest = paths.some(isPipe) ? original : contextIn(read(), name);
        return latest.cluster.server === original.cluster.server ? latest : original;
      } catch (error) {
        // The file is half-written or gone, so what it said at the start is used.
        if (isProblem(error)) return original;
        throw error;
      }
    },
  };
}

/** Every context asks for the files each minute, and parsing hundreds of certificates that often would fill a core. */
function parsedOnChange(paths: readonly string[]): () => ConfigFile[] {
  let held: { stamp: string; files: ConfigFile[] } | undefined;
  return () => {
    const stamp = paths.map(stampOf).join();
    if (held?.stamp !== stamp) held = { stamp, files: paths.map(readConfigFile).filter(isPresent) };
    return held.files;
  };
}

function stampOf(file: string): string {
  if (!existsSync(file)) return "";
  const { ino, size, ctimeNs } = statSync(file, { bigint: true });
  return `${ino} ${size} ${ctimeNs}`;
}

function isPipe(file: string): boolean {
  return existsSync(file) && statSync(file).isFIFO();
}

function contextNamesOf(files: ConfigFile[]): string[] {
  return unique(files.flatMap((file) => file.contexts.map(({ name }) => name)));
}

/** If several entries have the same name, the first counts. */
function contextIn(files: ConfigFile[], name: string): Context {
  const context = files.flatMap((file) => file.contexts).find((each) => each.name === name)?.context;
  if (!context) {
    const hint = `It has ${listOf(contextNamesOf(files), 8)}. Choose one with --context.`;
    throw new Problem("unknown-context", `The kubeconfig has no context named "${name}".`, hint);
  }
  const cluster = files.flatMap((file) => file.clusters).find((each) => each.name === context.cluster)?.cluster;
  if (!cluster?.server) throw badKubeconfig(`The context "${name}" names no cluster that has a server.`);
  const user = files.flatMap((file) => file.users).find((each) => each.name === context.user)?.user;
  return { name, cluster, user: user ?? {} };
}

function fromServiceAccount(env: Environment, folder: string): Config | null {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = "443" } = env;
  const tokenFile = path.join(folder, "token");
  if (!host || !existsSync(tokenFile)) return null;
  const name = env.SKEWBOARD_CLUSTER_NAME || "in-cluster";
  const cluster = {
    server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
    "certificate-authority": path.join(folder, "ca.crt"),
  };
  const file: ConfigFile = {
    contexts: [{ name, context: { cluster: name, user: name } }],
    clusters: [{ name, cluster }],
    users: [{ name, user: { tokenFile } }],
  };
  const resolve = (context: string): Context => contextIn([file], context);
  return { origin: "the pod's service account", files: [], currentContext: name, contexts: [name], resolve };
}
