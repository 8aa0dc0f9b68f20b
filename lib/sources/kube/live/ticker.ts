const tickers = new Map<number, { readonly timer: NodeJS.Timeout; readonly listeners: Set<() => void> }>();

/**
 * Like `setInterval`, but all who ask for one period share a timer, since waking the process costs more than what each
 * cluster then does. Gives the function that stops it.
 */
export function onEveryTick(periodMs: number, listener: () => void): () => void {
  const listeners = tickers.get(periodMs)?.listeners ?? new Set();
  const tick = (): void => {
    for (const each of listeners) each();
  };
  const timer = tickers.get(periodMs)?.timer ?? setInterval(tick, periodMs);
  tickers.set(periodMs, { timer, listeners: listeners.add(listener) });
  return () => {
    if (!listeners.delete(listener) || listeners.size > 0) return;
    clearInterval(timer);
    tickers.delete(periodMs);
  };
}

/** A period is divided into this many equal steps, called beats. */
const BEATS = 10;

/**
 * Rounds `periodMs` down by up to one beat, so that the waits of many clusters end together and wake the process once.
 * `lead` shortens it by more beats, so that clusters that started together do not all work at the same moment.
 */
export function onTheBeat(periodMs: number, lead = 0): number {
  const beatMs = periodMs / BEATS;
  return periodMs - (lead % BEATS) * beatMs - (Date.now() % beatMs);
}
