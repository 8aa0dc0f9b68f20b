import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { LRUCache } from "lru-cache";

const SESSION_SECONDS = 12 * 3600;
const MOST_FAILURES = 10;
export const LOCKOUT_SECONDS = 60;

export type Attempt = "accepted" | "wrong" | "limited";

/** Compares digests, which are of equal length, so that the time taken reveals nothing about the token. */
function sameSecret(a: string, b: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(a), digest(b));
}

/** The shared token, and the sessions made from it. A session is signed, not stored, so it outlives a restart. */
export class TokenAuth {
  private readonly failures = new LRUCache<string, number>({
    max: 10_000,
    ttl: LOCKOUT_SECONDS * 1000,
    noUpdateTTL: true,
  });

  /** The cookie's name. Cookies ignore the port, so two servers on localhost need different names. */
  private readonly cookie: string;

  constructor(private readonly token: string) {
    this.cookie = `skewboard_${this.sign("its cookie's name").slice(0, 4)}`;
  }

  /** Wrong bearer tokens are counted apart from sign-ins, so that a script with an old token cannot lock people out. */
  attempt(offered: string, by: "form" | "bearer", { socket }: IncomingMessage): Attempt {
    const address = `${by} ${socket.remoteAddress}`;
    const failures = this.failures.get(address) ?? 0;
    if (failures >= MOST_FAILURES) return "limited";
    if (sameSecret(offered, this.token)) return "accepted";
    this.failures.set(address, failures + 1);
    return "wrong";
  }

  /** Lax rather than Strict, so that a link in a ticket opens signed in. */
  newCookie({ headers }: IncomingMessage): string {
    const expires = String(Date.now() + SESSION_SECONDS * 1000);
    const secure = headers.origin?.startsWith("https:") || headers["x-forwarded-proto"] === "https";
    return `${this.cookie}=${expires}.${this.sign(expires)}; Path=/; Max-Age=${SESSION_SECONDS}; HttpOnly; SameSite=Lax${secure ? "; Secure" : ""}`;
  }

  /** Makes the browser drop its session. */
  endedCookie(): string {
    return `${this.cookie}=; Path=/; Max-Age=0; HttpOnly; SameSite=Lax`;
  }

  hasSession({ headers }: IncomingMessage): boolean {
    const [, expires = "", signature = ""] =
      new RegExp(`(?:^|; *)${this.cookie}=(\\d+)\\.([\\w-]+)`).exec(headers.cookie ?? "") ?? [];
    return Number(expires) > Date.now() && sameSecret(signature, this.sign(expires));
  }

  private sign(expires: string): string {
    return createHmac("sha256", this.token).update(`session until ${expires}`).digest("base64url");
  }
}
