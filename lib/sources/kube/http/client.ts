import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { pipeline } from "node:stream/promises";
import { createSecureContext } from "node:tls";
import { createGunzip } from "node:zlib";
import { oncePer } from "@/lib/core/common/collections";
import type { Problem } from "@/lib/core/common/problem";
import { pause, scoped, unlessAborted } from "../abort";
import type { Access, AccessProvider } from "./access";
import { type Body, jsonOf, LIMITS, limited } from "./body";
import { errorCodeOf, hasCode, refusalProblem, type Status, timedOut, transportProblem } from "./problems";

export interface Request {
  readonly path: string;
  readonly query?: Readonly<Record<string, string | undefined>>;
  /** What the request does, worded as the permission that it needs: "list nodes". */
  readonly action: string;
  readonly accept?: string;
  readonly timeoutMs?: number;
  /** The time limit restarts when the server accepts the request, which is when the server starts timing a watch. */
  readonly timedFromAnswer?: boolean;
  /** How long, in all, to wait for a server that asks to be tried again later. */
  readonly patienceMs?: number;
  readonly signal?: AbortSignal;
}

/** Reads a successful answer. `toProblem` is for a failure that the server reports inside it. */
export type Reader<T> = (body: Body, toProblem: (status: Status) => Problem) => Promise<T>;

type Outcome<T> = { value: T } | { httpStatus: number; retryAfterMs: number | null; problem: Problem };

const MOST_RETRIES = 5;
const LONGEST_RETRY_AFTER_MS = 60_000;

/** Makes GET requests to one cluster, and no others. A request fails with a Problem, or with its signal's reason. */
export class Client {
  /** What the server's clock showed when this process began, going by its latest answer. */
  #serverEpoch = Number.NaN;

  constructor(
    private readonly login: AccessProvider,
    private readonly timeoutMs: number,
  ) {}

  /** How far this machine's clock is ahead of the server's, to a second or so. It is 0 until the server has said. */
  clockAhead(): number {
    return Math.round(Date.now() - (this.#serverEpoch + performance.now())) || 0;
  }

  async get<T>(request: Request, read: Reader<T>): Promise<T> {
    let renewed = false;
    let { patienceMs = Number.POSITIVE_INFINITY } = request;
    for (let retries = 0; ; retries++) {
      const access = await this.login.access(request.signal);
      const outcome = await this.#attempt(access, request, read);
      if ("value" in outcome) return outcome.value;

      if (outcome.httpStatus === 401) {
        this.login.refused(access);
        if (renewed) throw outcome.problem;
        renewed = true;
      } else {
        if (outcome.retryAfterMs === null || retries >= MOST_RETRIES) throw outcome.problem;
        patienceMs -= outcome.retryAfterMs;
        if (patienceMs < 0) throw outcome.problem;
        await pause(outcome.retryAfterMs * (1 + Math.random() / 4), request.signal);
      }
    }
  }

  #attempt<T>(access: Access, request: Request, read: Reader<T>): Promise<Outcome<T>> {
    const { action, timeoutMs = this.timeoutMs } = request;
    return scoped(request.signal, async (signal, abort) => {
      const timer = setTimeout(() => abort(timedOut(access, action, timeoutMs)), timeoutMs);
      const explain = (error: unknown): never => {
        throw signal.aborted ? signal.reason : transportProblem(error, access, action);
      };
      try {
        // A request that still waits for its proxy does not heed its signal.
        const response = await unlessAborted(send(access, request, signal, false), signal).catch(explain);
        this.#serverEpoch = Date.parse(response.headers.date ?? "") - performance.now();
        if (request.timedFromAnswer) timer.refresh();
        const body = bodyOf(response, explain);
        const httpStatus = response.statusCode ?? 0;
        const toProblem = (code: number, status: Status | undefined): Problem =>
          refusalProblem(code, status, action, access.secrets);

        if (httpStatus !== 401) this.login.accepted();
        if (httpStatus === 200) return { value: await read(body, (status) => toProblem(status.code ?? 500, status)) };
        const status = await jsonOf(limited(body, LIMITS.error, action, "is an error that is"));
        const problem = toProblem(httpStatus, status as Status | undefined);
        return { httpStatus, problem, retryAfterMs: hasCode(problem, "history-expired") ? null : retryAfter(response) };
      } finally {
        clearTimeout(timer);
      }
    });
  }
}

/** Node would otherwise parse the certificates and the key again for each connection. */
const tlsOptionsOf = oncePer((options: https.RequestOptions) => ({ secureContext: createSecureContext(options) }));

function send(access: Access, request: Request, signal: AbortSignal, isRetry: boolean): Promise<IncomingMessage> {
  const url = new URL(access.server);
  url.pathname = url.pathname.replace(/\/$/, "") + request.path;
  for (const [name, value] of Object.entries(request.query ?? {})) if (value) url.searchParams.set(name, value);
  const headers = { ...access.options.headers, Accept: request.accept ?? "application/json" };

  return new Promise((resolve, reject) => {
    const isTls = url.protocol === "https:";
    const options = { ...access.options, headers, ...(isTls && tlsOptionsOf(access.options)) };
    const outgoing = (isTls ? https : http).get(url, options);
    let incoming: IncomingMessage | undefined;
    // Once the answer has been read, the socket is back in the pool and may be another request's.
    signal.addEventListener("abort", () => incoming?.readableEnded || outgoing.destroy());
    outgoing.on("response", (response) => {
      incoming = response;
      resolve(response);
    });
    outgoing.on("error", (error) => {
      // The server may close an idle connection just as it is reused, so that is always retried. A new one, only once.
      const wasReset = errorCodeOf(error) === "ECONNRESET" && !incoming && !signal.aborted;
      if (wasReset && outgoing.reusedSocket) resolve(send(access, request, signal, isRetry));
      else if (wasReset && !isRetry) resolve(send(access, request, signal, true));
      else reject(error);
    });
  });
}

async function* bodyOf(response: IncomingMessage, explain: (error: unknown) => never): Body {
  try {
    if (response.headers["content-encoding"] !== "gzip") return yield* response;
    // Every chunk costs a round trip to the thread pool, and the server sends thousands of small ones. Iterating over
    // the response, unlike piping it, joins all the chunks that have arrived into one.
    const gunzip = createGunzip({ chunkSize: 256 * 1024 });
    pipeline(response[Symbol.asyncIterator](), gunzip).catch((error: Error) => gunzip.destroy(error));
    yield* gunzip;
  } catch (error) {
    explain(error);
  }
}

/** Null for an answer that does not ask to be retried. */
function retryAfter({ statusCode = 0, headers }: IncomingMessage): number | null {
  const seconds = Math.max(0, Number.parseFloat(headers["retry-after"] ?? ""));
  if (Number.isNaN(seconds)) return statusCode === 429 ? 1000 : null;
  return statusCode === 429 || statusCode >= 500 ? Math.min(seconds * 1000, LONGEST_RETRY_AFTER_MS) : null;
}
