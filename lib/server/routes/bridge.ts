// The command line and Next are separate bundles that share only globals. The routes all run in the command line's,
// and the route files in app/ hand their requests over to them here.
type Handler = (request: Request) => Promise<Response>;

const shared = globalThis as { skewboardRoutes?: Handler };

export function offerRoutes(handler: Handler): void {
  shared.skewboardRoutes = handler;
}

export function handOver(request: Request): Promise<Response> {
  if (!shared.skewboardRoutes) throw new Error("The pages were started alone; start them with skewboard serve.");
  return shared.skewboardRoutes(request);
}
