import { existsSync } from "node:fs";
import { badKubeconfig, type ClusterEntry, readNamedFile, type UserEntry } from "./file";

/** Certificates and keys are in base64, as in a kubeconfig. */
export interface Credentials {
  readonly token?: string;
  readonly username?: string;
  readonly password?: string;
  readonly certData?: string;
  readonly keyData?: string;
  /** When a login plugin's credentials expire, in milliseconds since the epoch. */
  readonly expiresAt?: number;
}

/** The credentials in the kubeconfig and the files that it names. Null if there are none, and a plugin may then run. */
export function storedCredentials(user: UserEntry): Credentials | null {
  const token = tokenOf(user)?.trim();
  const certData = user["client-certificate-data"] || base64Of("client-certificate", user["client-certificate"]);
  const keyData = user["client-key-data"] || base64Of("client-key", user["client-key"]);
  if (certData && !keyData) throw badKubeconfig("The kubeconfig has a client certificate without its key.");
  const { username, password = "" } = user;
  return token || certData || username ? { token, certData, keyData, username, password } : null;
}

export function authorityOf(cluster: ClusterEntry): string | undefined {
  return cluster["certificate-authority-data"] || base64Of("certificate-authority", cluster["certificate-authority"]);
}

export function impersonationHeaders(user: UserEntry): Record<string, string[]> {
  const headers: [string, string[]][] = [
    ["Impersonate-User", user.as ? [user.as] : []],
    ["Impersonate-Uid", user["as-uid"] ? [user["as-uid"]] : []],
    ["Impersonate-Group", user["as-groups"] ?? []],
  ];
  for (const [key, values] of Object.entries(user["as-user-extra"] ?? {})) {
    headers.push([`Impersonate-Extra-${encodeURIComponent(key)}`, values]);
  }
  return Object.fromEntries(headers.filter(([, values]) => values.length > 0));
}

function tokenOf({ token, tokenFile, "auth-provider": provider }: UserEntry): string | undefined {
  if (tokenFile && (!token || existsSync(tokenFile))) return readNamedFile("tokenFile", tokenFile).toString();
  if (token || !provider) return token;
  // The token is not refreshed here. That can use up the refresh token, and the new one would have to be written to the
  // kubeconfig.
  if (provider.name === "oidc") return provider.config["id-token"];
  throw badKubeconfig(
    `The kubeconfig uses the auth-provider "${provider.name}", which kubectl no longer has.`,
    "Get the cluster's credentials again with the provider's current tool, which sets up a login plugin.",
  );
}

function base64Of(what: string, file: string | undefined): string | undefined {
  return file ? readNamedFile(what, file).toString("base64") : undefined;
}
