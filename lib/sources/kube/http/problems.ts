// Every way a request fails, in plain words. Node's own messages are never passed on, only its codes.
import { isProblem, Problem } from "@/lib/core/common/problem";
import { formatDuration, printable } from "@/lib/core/common/text";
import type { Access } from "./access";

/** The API server's account of a failure. */
export interface Status {
  kind?: string;
  code?: number;
  message?: string;
  details?: { causes?: { reason?: string }[] };
}

const BAD_GATEWAY = 502;
const CERTIFICATE_FAULTS: readonly (readonly [codes: RegExp, flaw: string, hint: string])[] = [
  [/ALTNAME_INVALID/, "is for another name", "Use an address that it lists, or set tls-server-name in the kubeconfig."],
  [
    /^CERT_(?:HAS_EXPIRED|NOT_YET_VALID)/,
    "has expired or is not valid yet",
    "Check this computer's clock, then renew the API server's certificate.",
  ],
  [
    /CERT|SELF_SIGNED|UNABLE_TO_VERIFY|INVALID_CA|INVALID_PURPOSE/,
    "is not signed by a trusted authority",
    "Get the kubeconfig again: the cluster may have been rebuilt. If it names no authority, set SSL_CERT_FILE.",
  ],
];
const NETWORK_FAULTS: Readonly<Record<string, string>> = {
  ECONNREFUSED: "the connection was refused",
  ECONNRESET: "the connection was cut",
  EPIPE: "the connection was cut",
  ENOTFOUND: "the name is not known",
  EAI_AGAIN: "the name could not be looked up",
  EHOSTUNREACH: "there is no route to it",
  ENETUNREACH: "there is no route to it",
  ETIMEDOUT: "the connection timed out",
};
const CHECK_NETWORK = "Check that the cluster is running, and that your VPN or tunnel is up.";

function problem(code: string, message: string, hint: string): Problem {
  return new Problem(code, message, hint, BAD_GATEWAY);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return isProblem(error) && codes.includes(error.code);
}

export function errorCodeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

export function timedOut({ server }: Access, action: string, limitMs: number): Problem {
  const message = `${server.origin} did not answer a request to ${action} within ${formatDuration(limitMs)}.`;
  return problem("timeout", message, `${CHECK_NETWORK} If it is only slow, raise --request-timeout.`);
}

export function badResponse(action: string, fault: string): Problem {
  return problem(
    "bad-response",
    `The answer to a request to ${action} ${fault}.`,
    "Check that the server's address is that of a Kubernetes API, and that no proxy or sign-in page is in the way.",
  );
}

/** For a request that got no answer, or only part of one. */
export function transportProblem(error: unknown, { server, proxy }: Access, action: string): Problem {
  const code = errorCodeOf(error) ?? "";
  if (code.startsWith("Z_")) return badResponse(action, "could not be unpacked");
  if (code.startsWith("HPE_")) return badResponse(action, "is not HTTP");
  if (code.startsWith("ERR_OSSL") || code === "ERR_INVALID_CHAR") {
    const message = `The login's token, certificate or key is malformed (${code}).`;
    return problem("bad-kubeconfig", message, "Get the cluster's credentials again.");
  }
  if (/ALERT.*(CERTIFICATE|UNKNOWN_CA)/.test(code)) return refusalProblem(401, undefined, action, []);
  const [, flaw, hint = ""] = CERTIFICATE_FAULTS.find(([codes]) => codes.test(code)) ?? [];
  if (flaw) return problem("bad-certificate", `The certificate of ${server.origin} ${flaw}.`, hint);
  if (code === "EPROTO" || code.startsWith("ERR_SSL")) {
    const message = `No TLS connection could be agreed with ${server.origin} (${code}).`;
    return problem("unreachable", message, "Check the scheme and the port of the server's address.");
  }
  const proxyStatus = error instanceof Error ? /^Bad response: (\d+)$/.exec(error.message)?.[1] : undefined;
  const fault = proxyStatus
    ? `it answered ${proxyStatus}`
    : (NETWORK_FAULTS[code] ?? (code || "the connection failed"));
  if (!proxy) return problem("unreachable", `${server.origin} cannot be reached: ${fault}.`, CHECK_NETWORK);
  return problem(
    "proxy-failed",
    `${server.origin} cannot be reached through the proxy ${proxy.host}: ${fault}.`,
    "Check the proxy and its login in proxy-url or HTTPS_PROXY, or exempt the cluster with NO_PROXY.",
  );
}

/** For an HTTP error, or an error event in a watch. `action` reads as a permission: "list nodes". */
export function refusalProblem(
  httpStatus: number,
  status: Status | undefined,
  action: string,
  secrets: readonly string[],
): Problem {
  const said = explanationOf(status, secrets);
  const isAhead = status?.details?.causes?.some(({ reason }) => reason === "ResourceVersionTooLarge");
  if (httpStatus === 410 || isAhead || said.includes("Too large resource version")) {
    const message = `The server's resourceVersion expired during a request to ${action}.`;
    return problem("history-expired", message, "Try again.");
  }
  if (httpStatus === 401) {
    const message = "The cluster did not accept the login: it has expired, or is not valid there.";
    return problem("login-expired", message, "Log in again as you would for kubectl, until kubectl get nodes works.");
  }
  if (httpStatus === 403) {
    const hint = `Ask an administrator for permission to ${action}. The built-in view role does not cover nodes.`;
    return problem("forbidden", `This login is not allowed to ${action}.${said}`, hint);
  }
  if (httpStatus === 404 || httpStatus === 405) {
    const hint = "Check that the server's address, with its path, is that of a Kubernetes API.";
    return problem("not-served", `The server does not offer to ${action} (HTTP ${httpStatus}).`, hint);
  }
  if (httpStatus === 429) return problem("throttled", `The server is too busy to ${action}.`, "Try again in a moment.");
  if (httpStatus < 500) return badResponse(action, `was HTTP ${httpStatus}`);
  const hint = "Check the health of the control plane. During an upgrade this passes by itself.";
  return problem("server-error", `The server failed to ${action} (HTTP ${httpStatus}).${said}`, hint);
}

/** Only a Status is quoted. A gateway's error page may echo the whole request. */
function explanationOf(status: Status | undefined, secrets: readonly string[]): string {
  if (status?.kind !== "Status" || typeof status.message !== "string") return "";
  const message = secrets.reduce((text, secret) => text.replaceAll(secret, "[hidden]"), status.message);
  return ` It said: ${printable(message.slice(0, 300)).replace(/\.?$/, ".")}`;
}
