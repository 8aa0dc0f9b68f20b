import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { Problem } from "@/lib/core/common/problem";
import { type Access, isLoopback } from "./access";
import { SESSION_HEADER } from "./headers";
import { LOCKOUT_SECONDS, TokenAuth } from "./token-auth";

const SIGN_IN = "/sign-in";
const SIGN_OUT = "/sign-out";
const LARGEST_FORM = 65_536;
const OPEN_PATHS = /^\/(healthz|icon\.svg|_next\/static\/[\w.~/-]+)$/;
const BASE = "http://skewboard.invalid";

/**
 * The check in front of every page and route, so that a new one is protected by default. Resolves to true if the
 * request may pass and to false if it has been answered, and throws a Problem to refuse it.
 */
export function createGate(
  access: Access,
): (url: URL, request: IncomingMessage, response: ServerResponse) => Promise<boolean> {
  const auth = access.token === null ? null : new TokenAuth(access.token);

  return async (url, request, response) => {
    const reads = request.method === "GET" || request.method === "HEAD";
    if (access.loopbackHostsOnly) refuseForeignHost(request);
    const readsPage = reads && !/^\/(api\/|metrics)/.test(url.pathname);
    refuseCrossOrigin(request, readsPage);
    if (reads && OPEN_PATHS.test(url.pathname)) return true;

    const hasSession = auth?.hasSession(request) ?? false;
    request.headers[SESSION_HEADER] = String(hasSession);
    if (!auth) {
      if (access.proxyHeader && !request.headers[access.proxyHeader]) {
        throw new Problem(
          "unauthorized",
          "This server is reached through its sign-in proxy.",
          "Open the proxy's address.",
          401,
        );
      }
      return url.pathname === SIGN_IN ? redirect(response, "/") : true;
    }
    if (url.pathname === SIGN_IN) {
      if (!reads) return signIn(auth, request, response);
      return hasSession ? redirect(response, localPath(url.searchParams.get("next") ?? "/")) : true;
    }
    if (url.pathname === SIGN_OUT && request.method === "POST") {
      response.setHeader("Set-Cookie", auth.endedCookie());
      return redirect(response, SIGN_IN);
    }
    if (hasSession) return true;

    const bearer = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? "")?.[1];
    const attempt = bearer === undefined ? "wrong" : auth.attempt(bearer, "bearer", request);
    if (attempt === "accepted") return true;
    if (attempt === "limited") {
      response.setHeader("Retry-After", LOCKOUT_SECONDS);
      throw new Problem("rate-limited", "Too many wrong tokens came from this address.", "Wait a minute.", 429);
    }
    if (readsPage && request.headers.accept?.includes("text/html")) {
      // If someone put the token in the address, it is dropped here, so that no later URL or log repeats it.
      url.searchParams.delete("token");
      return redirect(response, `${SIGN_IN}?${new URLSearchParams({ next: url.pathname + url.search })}`);
    }
    response.setHeader("WWW-Authenticate", "Bearer");
    throw new Problem(
      "unauthorized",
      "This server needs its token.",
      "Sign in, or send the header Authorization: Bearer TOKEN.",
      401,
    );
  };
}

/**
 * The path is normalised once, for both the gate and the router, so ".." cannot lead from an open path to a closed one.
 */
export function normaliseUrl(request: IncomingMessage): URL {
  if (!request.url?.startsWith("/")) throw new Problem("bad-request", "The request's target must be a path.");
  const url = new URL(BASE + request.url);
  request.url = url.pathname + url.search;
  return url;
}

function refuseForeignHost({ headers }: IncomingMessage): void {
  if (isLoopback((headers.host ?? "").replace(/:\d+$/, ""))) return;
  throw new Problem(
    "foreign-host",
    "Without a token, this server answers only as localhost.",
    "Open it as localhost or 127.0.0.1, have a proxy in front send that as the Host, or set SKEWBOARD_TOKEN.",
    403,
  );
}

/** Refuses requests from other sites, except that they may link to a page. */
function refuseCrossOrigin({ headers }: IncomingMessage, readsPage: boolean): void {
  const { origin, host, "sec-fetch-site": site } = headers;
  const foreign = site
    ? site !== "same-origin" && site !== "none"
    : origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`;
  if (!foreign || (readsPage && headers["sec-fetch-dest"] === "document")) return;
  throw new Problem(
    "cross-origin",
    "Requests from other sites are refused.",
    "Use Skewboard's own page, or a script.",
    403,
  );
}

async function signIn(auth: TokenAuth, request: IncomingMessage, response: ServerResponse): Promise<false> {
  if (!(Number(request.headers["content-length"]) <= LARGEST_FORM)) {
    throw new Problem("bad-request", "That is not the sign-in form.", "Use the sign-in page.");
  }
  const form = new URLSearchParams(await text(request));
  const next = localPath(form.get("next") ?? "/");
  const attempt = auth.attempt(form.get("token")?.trim() ?? "", "form", request);
  if (attempt !== "accepted") return redirect(response, `${SIGN_IN}?${new URLSearchParams({ failed: attempt, next })}`);
  response.setHeader("Set-Cookie", auth.newCookie(request));
  return redirect(response, next);
}

function localPath(target: string): string {
  const url = URL.canParse(target, BASE) ? new URL(target, BASE) : null;
  return url?.origin === BASE && !url.pathname.startsWith("//") ? url.pathname + url.search : "/";
}

function redirect(response: ServerResponse, location: string): false {
  response.writeHead(303, { Location: location, "Cache-Control": "no-store" }).end();
  return false;
}
