import { isDeepStrictEqual } from "node:util";
import { inTurn } from "@/lib/runtime/limits";
import { unlessAborted } from "../abort";
import type { Access, AccessProvider } from "../http/access";
import { accessFor, serverOf } from "./access";
import { authorityOf, type Credentials, storedCredentials } from "./credentials";
import type { Context } from "./find";
import { type LoginOptions, runPlugin } from "./plugin";

/** Credential files are read again this often, as in client-go, so that a rotated token is used in time. */
const REREAD_FILES_MS = 60_000;
/** A plugin's credentials are renewed this long before they expire, and kept at least this long. */
const EXPIRY_MARGIN_MS = 10_000;
/** A plugin may open a browser each time, so after each failure the wait before its next run doubles. */
const PLUGIN_BACKOFF_MS = { first: 30_000, most: 300_000 };

interface Attempt {
  readonly result: Promise<Access>;
  readonly cancel: AbortController;
  /** The result of a successful login. It is cleared when the server answers 401. */
  access?: Access;
  settled: boolean;
  waiters: number;
  renewAt: number;
}

/** Keeps one context logged in. Requests at the same time share one attempt, and so one run of its plugin. */
export class Login implements AccessProvider {
  #attempt: Attempt | null = null;
  #last: { readonly inputs: unknown; readonly access: Access } | null = null;
  #usesPlugin = false;
  #failures = 0;

  constructor(
    private readonly resolve: () => Context,
    private readonly options: LoginOptions,
  ) {}

  async access(signal: AbortSignal | undefined): Promise<Access> {
    signal?.throwIfAborted();
    if (!this.#attempt || Date.now() >= this.#attempt.renewAt) this.#attempt = this.#begin();
    const attempt = this.#attempt;
    attempt.waiters++;
    try {
      return await unlessAborted(attempt.result, signal);
    } finally {
      if (--attempt.waiters === 0 && !attempt.settled) {
        this.#attempt = null;
        attempt.cancel.abort();
      }
    }
  }

  accepted(): void {
    this.#failures = 0;
  }

  /** Credentials that are refused for the first time are taken to have expired, and are renewed at once. */
  refused(access: Access): void {
    if (this.#attempt?.access !== access) return;
    this.#attempt.access = undefined;
    this.#attempt.renewAt = Date.now() + (this.#failures === 0 ? 0 : this.#backoffMs(this.#failures - 1));
    this.#failures++;
  }

  #begin(): Attempt {
    const cancel = new AbortController();
    const result = this.#logIn(cancel.signal).then(
      ({ access, renewAt }) => {
        Object.assign(attempt, { settled: true, access, renewAt });
        return access;
      },
      (error: unknown) => {
        if (!cancel.signal.aborted) {
          Object.assign(attempt, { settled: true, renewAt: Date.now() + this.#backoffMs(this.#failures++) });
        }
        throw error;
      },
    );
    const attempt: Attempt = { result, cancel, settled: false, waiters: 0, renewAt: Infinity };
    return attempt;
  }

  async #logIn(signal: AbortSignal): Promise<{ access: Access; renewAt: number }> {
    const context = this.resolve();
    // Like kubectl, send no credential over plain HTTP, and run no plugin where the file has a credential.
    const stored = serverOf(context).protocol === "http:" ? {} : storedCredentials(context.user);
    const exec = stored ? undefined : context.user.exec;
    this.#usesPlugin = exec !== undefined;
    // A plugin's time limit starts only when its turn comes.
    const fromPlugin = exec && (await inTurn("login", () => runPlugin(exec, context, this.options, signal), signal));
    const credentials = fromPlugin ?? stored ?? {};
    const renewAt = exec
      ? Math.max((credentials.expiresAt ?? Infinity) - EXPIRY_MARGIN_MS, Date.now() + EXPIRY_MARGIN_MS)
      : Date.now() + REREAD_FILES_MS;
    return { access: await this.#accessFor(context, credentials), renewAt };
  }

  /** Keeps the open connections while nothing has changed. Hundreds of handshakes a minute would stall a server. */
  async #accessFor(context: Context, credentials: Credentials): Promise<Access> {
    const inputs = [context, credentials, authorityOf(context.cluster)];
    if (!this.#last || !isDeepStrictEqual(inputs, this.#last.inputs)) {
      this.#last = { inputs, access: await accessFor(context, credentials, this.options) };
    }
    // A new object is returned, so that `refused` can tell this attempt from the previous one.
    return { ...this.#last.access };
  }

  #backoffMs(earlierWaits: number): number {
    return this.#usesPlugin ? Math.min(PLUGIN_BACKOFF_MS.first * 2 ** earlierWaits, PLUGIN_BACKOFF_MS.most) : 0;
  }
}
