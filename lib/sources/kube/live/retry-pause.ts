import { pause, scoped } from "../abort";

/** The wait before a list that failed is tried again. Someone who has just granted the permission can cut it short. */
export class RetryPause {
  #wake: (() => void) | null = null;
  readonly #waiting: (() => void)[] = [];

  async wait(milliseconds: number, signal: AbortSignal): Promise<void> {
    const woken = new Promise<void>((resolve) => {
      this.#wake = resolve;
    });
    await scoped(signal, (ended) => Promise.race([pause(milliseconds, ended), woken])).finally(() => {
      this.#wake = null;
    });
  }

  /** Resolves once the next attempt has ended, or at once if none is being waited for. */
  async cutShort(): Promise<void> {
    if (!this.#wake) return;
    this.#wake();
    await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  attemptEnded(): void {
    for (const resolve of this.#waiting.splice(0)) resolve();
  }
}
