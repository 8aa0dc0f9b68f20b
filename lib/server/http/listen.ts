import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { detailOf, isProblem, Problem } from "@/lib/common/problem";
import type { Access } from "./access";
import { createGate } from "./gate";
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
export async function listen({ host, port, access, pagesDir, dev }: ListenOptions): Promise<Server> {
  const admit = createGate(access);
  // A view's filters are all in its URL, which can name many nodes.
  const server = createServer({ maxHeaderSize: 65_536 });
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    throw listenProblem(error, host, port);
  });
  const pages = startPages(pagesDir, dev, server);

  server.on("request", async (request, response) => {
    try {
      setSecurityHeaders(request, response, dev);
      if (await admit(request, response)) await (await pages)(request, response);
    } catch (error) {
      if (!response.headersSent) {
        response.writeHead(isProblem(error) ? error.status : 500, {
          "Content-Type": "application/json",
          "Cache-Control": "no-store",
        });
      }
      response.end(JSON.stringify({ error: detailOf(error) }));
    }
  });
  await pages;
  return server;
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
