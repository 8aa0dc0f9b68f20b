// The only file that loads @kubernetes/client-node.
import type { RequestOptions } from "node:https";
import { isIP } from "node:net";
import { checkServerIdentity, type SecureContextOptions } from "node:tls";
import type { Access } from "../http/access";
import { authorityOf, type Credentials, impersonationHeaders } from "./credentials";
import { badKubeconfig } from "./file";
import type { Context } from "./find";
import type { LoginOptions } from "./plugin";
import { hostOf, proxyFor } from "./proxy";
import { systemAuthorities } from "./system-authorities";

/** The socket's idle limit. It is longer than a watch, which may be silent from start to end. */
const IDLE_SOCKET_MS = 30_000;

export function serverOf({ name, cluster, user }: Context): URL {
  const { server = "" } = cluster;
  const hasTls =
    cluster["certificate-authority"] ||
    cluster["certificate-authority-data"] ||
    cluster["insecure-skip-tls-verify"] ||
    user["client-certificate"] ||
    user["client-certificate-data"];
  const url = URL.parse(server.includes("://") ? server : `${hasTls ? "https" : "http"}://${server}`);
  if (url?.protocol === "https:" || url?.protocol === "http:") return url;
  throw badKubeconfig(`The server of the context "${name}" is not an http or https URL.`);
}

export async function accessFor(context: Context, credentials: Credentials, login: LoginOptions): Promise<Access> {
  const { name, cluster, user } = context;
  const server = serverOf(context);
  const proxy = proxyFor(server, cluster["proxy-url"], login.env);
  const expectedName = cluster["tls-server-name"] || hostOf(server);
  const authority = authorityOf(cluster);
  // The library refuses plain HTTP unless it is told to skip verification.
  const skipTLSVerify = server.protocol === "http:" || cluster["insecure-skip-tls-verify"] === true;

  // Imported only now, since files and samples do not need it, and by its path, since the index loads every API.
  const { KubeConfig } = await import("@kubernetes/client-node/dist/config.js");
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name,
      server: server.origin,
      caData: authority,
      skipTLSVerify,
      tlsServerName: isIP(expectedName) ? undefined : expectedName,
      proxyUrl: proxy?.href,
    },
    { name, ...credentials },
  );

  const options: RequestOptions & SecureContextOptions = {
    timeout: Math.max(IDLE_SOCKET_MS, login.timeoutMs),
    headers: {
      "User-Agent": "skewboard",
      "Accept-Encoding": cluster["disable-compression"] ? "identity" : "gzip",
      ...impersonationHeaders(user),
    },
    ca: authority || skipTLSVerify ? undefined : systemAuthorities(login.env),
    // Go trusts any certificate that the kubeconfig lists, root or not.
    allowPartialTrustChain: true,
    // Through a SOCKS tunnel, Node would otherwise check the certificate against the proxy's name.
    checkServerIdentity: (_host, certificate) => checkServerIdentity(expectedName, certificate),
  };
  await config.applyToHTTPSOptions(options);
  // The library has no setting for keep-alive, and would open a new connection for every page. Idle connections are
  // limited too, since a read of many kinds opens one for each, and a fleet would keep thousands.
  if (options.agent) Object.assign(options.agent, { keepAlive: true, maxFreeSockets: 2 });
  return { server, proxy, options, secrets: [credentials.token ?? "", credentials.password ?? ""].filter(Boolean) };
}
