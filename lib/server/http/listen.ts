import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { Readable } from "node:stream";
import type { ReadableStream as NodeWebStream } from "node:stream/web";
import { Problem } from "@/lib/core/common/problem";
import type { Fleet } from "@/lib/runtime/fleet";
import { offerRoutes } from "../routes/bridge";
import { type Reply, replyOf } from "../routes/reply";
import { answerRoute } from "../routes/table";
import type { Access } from "./access";
import { createGate, normaliseUrl } from "./gate";
import { setSecurityHeaders } from "./headers";
import { startPages } from "./pages";

export interface ListenOptions {
  readonly host: string;
  readonly port: number;
  readonly access: Access;
  readonly pagesDir: string;
  readonly dev: boolean;
}

/** Resolves once pages can be served. */
export async function listen(fleet: Fleet, { host, port, access, pagesDir, dev }: ListenOptions): Promise<Server> {
  const admit = createGate(access);
  // A view's filters are all in its URL, which can name many nodes.
  const server = createServer({ maxHeaderSize: 65_536 });
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    throw listenProblem(error, host, port);
  });
  const pages = startPages(pagesDir, dev, server);

  const answer = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    setSecurityHeaders(request, response, dev);
    const url = normaliseUrl(request);
    if (!(await admit(url, request, response))) return;
    // These are answered without Next, whose routing takes longer than the answers do. Every viewer asks for them after
    // every change, and a liveness probe must be quick on a busy server.
    const isProbe = request.method === "GET" && url.pathname === "/healthz";
    if (isProbe) await pages;
    if (isProbe || url.pathname.startsWith("/api/ui/")) {
      const input = { fleet, parameters: url.searchParams, body: request };
      send(response, await replyOf(() => answerRoute(request.method ?? "GET", url.pathname, input)));
    } else {
      await (await pages)(request, response);
    }
  };
  server.on("request", (request, response) =>
    answer(request, response).catch(async (error: unknown) =>
      send(response, await replyOf(() => Promise.reject(error))),
    ),
  );
  offerRoutes((request) => answerForNext(fleet, request));
  await pages;
  return server;
}

async function answerForNext(fleet: Fleet, request: Request): Promise<Response> {
  const { pathname, searchParams: parameters } = new URL(request.url);
  const upload = request.body ? Readable.fromWeb(request.body as NodeWebStream<Uint8Array>) : Readable.from([]);
  const { body, status, headers } = await replyOf(() =>
    answerRoute(request.method, pathname, { fleet, parameters, body: upload }),
  );
  return new Response(body, { status, headers });
}

/** Sends a reply whose body is text. The only streamed reply, that of events, goes through Next. */
function send(response: ServerResponse, { status, headers, body }: Reply): void {
  if (!response.headersSent) response.writeHead(status, headers);
  response.end(body);
}

function listenProblem({ code }: NodeJS.ErrnoException, host: string, port: number): Problem {
  if (code === "EADDRINUSE")
    return new Problem("port-in-use", `Port ${port} is already in use on ${host}.`, "Choose another with --port.");
  if (code === "EACCES")
    return new Problem(
      "port-denied",
      `This user may not listen on port ${port}.`,
      "Choose one above 1023 with --port.",
    );
  return new Problem("bad-host", `Cannot listen on "${host}" (${code}).`, "Give --host an address of this machine.");
}
