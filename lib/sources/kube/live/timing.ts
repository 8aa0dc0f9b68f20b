/** The pace of following a cluster. Together these make any failure show within 30 s. */
export const TIMING = {
  /** A frozen API server is noticed after at most `probeEveryMs` plus `probeTimeoutMs`. */
  probeEveryMs: 5000,
  probeTimeoutMs: 10_000,
  /** Above this rate over all clusters, probes would be most of an idle server's work, so they are spaced out. */
  probesPerSecond: 14,
  /** The longest interval to which probes are spaced out. */
  sparsestProbeEveryMs: 15_000,
  /**
   * A watch lasts between three quarters of this and all of it. client-go asks for minutes, but only a watch's clean
   * end proves that it was alive, and the server checks permission only at its start.
   */
  watchSeconds: 20,
  /** A watch that is not closed this long after its time is dead. */
  watchGraceMs: 5000,
  /** A watch that closes sooner than this, with no event, has failed. */
  shortestWatchMs: 500,
  /** A watch must last this share of its timeout to count as ended by the server, and not by a proxy or the network. */
  fullWatchShare: 0.9,
  /** For this long, an event proves that watches deliver events. After a longer silence, that is tested. */
  eventVouchesMs: 7000,
  /** The pause between two lists, where watching is refused or a list failed. */
  pollEveryMs: 15_000,
  /** Data that nothing has confirmed for this long is stale, whatever the cause. */
  staleAfterMs: 28_000,
  staleCheckEveryMs: 1000,
  firstBackoffMs: 800,
  /** Lower than client-go's 30 s, because what is retried first is only /version. */
  longestBackoffMs: 10_000,
  /** Backoff starts afresh after this long without a failure. */
  calmMs: 120_000,
};

export type Timing = Readonly<typeof TIMING>;

export function probeIntervalOf(
  { probeEveryMs, probesPerSecond, sparsestProbeEveryMs }: Timing,
  clusters: number,
): number {
  return Math.max(probeEveryMs, Math.min((1000 * clusters) / probesPerSecond, sparsestProbeEveryMs));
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

/** Gives a function that tells how long to wait after each failure: doubling, and jittered so that clients spread. */
export function backoff({ firstBackoffMs, longestBackoffMs, calmMs }: Timing): () => number {
  let ceiling = 0;
  let failedAt = -Infinity;
  return () => {
    ceiling = Date.now() - failedAt > calmMs ? firstBackoffMs : Math.min(ceiling * 2, longestBackoffMs);
    failedAt = Date.now();
    return ceiling * (0.5 + Math.random() / 2);
  };
}
