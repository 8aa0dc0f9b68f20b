import { readFileSync } from "node:fs";
import path from "node:path";
import * as z from "zod";
import { Problem } from "@/lib/core/common/problem";
import { decode } from "@/lib/text/decode";
import { parseYaml, type YamlFault } from "@/lib/text/yaml";
import { errorCodeOf } from "../http/problems";

// YAML reads an unquoted 2024 or true as a number or a boolean, but either is a valid name or argument.
const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
// kubectl reads YAML 1.1, which has more words for true and false.
const flag = z.union([z.boolean(), z.stringbool({ truthy: ["y", "yes", "on"], falsy: ["n", "no", "off"] })]);

/** The parts of a kubeconfig that bear on connecting, with its paths resolved against `folder`. */
function schemaFor(folder: string) {
  const file = text.transform((name) => name && path.resolve(folder, name));
  const cluster = z.object({
    server: text,
    "certificate-authority": file,
    "certificate-authority-data": text,
    "insecure-skip-tls-verify": flag,
    "tls-server-name": text,
    "proxy-url": text,
    "disable-compression": flag,
    extensions: z.array(z.object({ name: text, extension: z.unknown().optional() })),
  });
  const exec = z.object({
    // A bare name is looked up on PATH.
    command: text.transform((name) => (path.basename(name) === name ? name : path.resolve(folder, name))),
    apiVersion: text.default("client.authentication.k8s.io/v1beta1"),
    args: z.array(text).default([]),
    env: z.array(z.object({ name: text, value: text.default("") })).default([]),
    installHint: text.optional(),
    provideClusterInfo: flag.optional(),
    interactiveMode: text.optional(),
  });
  const user = z.object({
    token: text,
    tokenFile: file,
    "client-certificate": file,
    "client-certificate-data": text,
    "client-key": file,
    "client-key-data": text,
    username: text,
    password: text,
    exec,
    "auth-provider": z.object({ name: text, config: z.record(z.string(), text).default({}) }),
    as: text,
    "as-uid": text,
    "as-groups": z.array(text),
    "as-user-extra": z.record(z.string(), z.array(text)),
  });
  const context = z.object({ cluster: text, user: text });
  const name = text.default("");
  return z.object({
    "current-context": text.optional(),
    clusters: z.array(z.object({ name, cluster: cluster.partial().default({}) })).default([]),
    users: z.array(z.object({ name, user: user.partial().default({}) })).default([]),
    contexts: z.array(z.object({ name, context: context.partial().default({}) })).default([]),
  });
}

export type ConfigFile = z.output<ReturnType<typeof schemaFor>>;
export type ClusterEntry = ConfigFile["clusters"][number]["cluster"];
export type UserEntry = ConfigFile["users"][number]["user"];
export type ExecEntry = NonNullable<UserEntry["exec"]>;

export function badKubeconfig(message: string, hint: string = "Check it with kubectl config view."): Problem {
  return new Problem("bad-kubeconfig", message, hint);
}

/** Null if there is no such file. Errors say where a fault is and never quote it: any line may hold a credential. */
export function readConfigFile(file: string): ConfigFile | null {
  let source: string;
  try {
    source = decode(readFileSync(file));
  } catch (error) {
    if (errorCodeOf(error) === "ENOENT") return null;
    throw badKubeconfig(`The kubeconfig ${file} cannot be read (${errorCodeOf(error)}).`);
  }
  const refuse = ({ line, cause }: YamlFault): Problem =>
    badKubeconfig(
      `The kubeconfig ${file} is not valid YAML${line ? ` at line ${line}` : ""}.`,
      cause && `Correct it: ${cause}.`,
    );
  const content = withoutNulls(parseYaml(source, { allowRepeatedKeys: true, refuse }));
  const result = schemaFor(path.dirname(file)).safeParse(content ?? {});
  if (result.success) return result.data;
  const field = result.error.issues[0]?.path.join(".");
  throw badKubeconfig(field ? `The kubeconfig ${file} has a bad value at ${field}.` : `${file} is not a kubeconfig.`);
}

/** kubectl writes null for an empty list or entry, and reads it as if the key were absent. */
function withoutNulls(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(withoutNulls);
  const entries = Object.entries(value).filter(([, child]) => child !== null);
  return Object.fromEntries(entries.map(([key, child]) => [key, withoutNulls(child)]));
}

/** Reads a file that a kubeconfig names. */
export function readNamedFile(what: string, file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    // A key pasted where its path belongs is a common slip, so the path is not repeated.
    throw badKubeconfig(
      `The file that the kubeconfig gives as ${what} cannot be read (${errorCodeOf(error)}).`,
      "Correct the path. A relative one starts at the kubeconfig's own folder.",
    );
  }
}
