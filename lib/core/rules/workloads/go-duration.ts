const UNIT_MS: Readonly<Record<string, number>> = { ns: 1e-6, us: 1e-3, µs: 1e-3, ms: 1, s: 1e3, m: 6e4, h: 3.6e6 };
const DURATION_TERM = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h)/gy;

/** Converts a Go duration such as "1h30m" to milliseconds. NaN if the text is not one. */
export function goDuration(text: string): number {
  const terms = [...text.matchAll(DURATION_TERM)];
  if (terms.map(([term]) => term).join("") !== text || terms.length === 0) return Number.NaN;
  return terms.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0);
}
