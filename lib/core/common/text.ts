/** Formats a whole number as "5,000". Intl.NumberFormat is avoided because it adds 20 ms to every start. */
export function formatNumber(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1 node", "5,000 nodes". */
export function plural(count: number, one: string, many: string = `${one}s`): string {
  return `${formatNumber(count)} ${count === 1 ? one : many}`;
}

/** "a", "a and b", "a, b and 3 more". */
export function listOf(items: readonly string[], most: number = 3): string {
  const shown = items.length > most ? [...items.slice(0, most), `${formatNumber(items.length - most)} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

/** Compares by UTF-16 code unit, so that names sort as the API server lists them, whatever the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Escapes control characters and bidirectional overrides, so that text from a cluster cannot control a terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** "40 s", "12 min", "3 h", "5 days". */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 90) return `${seconds} s`;
  if (seconds < 90 * 60) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${Math.floor(seconds / 3600)} h`;
  return plural(Math.floor(seconds / 86_400), "day");
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `*` stands for any text, and `?` for one character. A regular expression would take exponential time on many stars. */
export function matchesWildcards(text: string, pattern: string): boolean {
  const fitsAt = (part: string, at: number): boolean =>
    at + part.length <= text.length &&
    (part.includes("?")
      ? part.split("").every((char, index) => char === "?" || char === text[at + index])
      : text.startsWith(part, at));
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop();
  if (!fitsAt(first, 0)) return false;
  if (last === undefined) return first.length === text.length;
  let at = first.length;
  for (const part of middle) {
    while (at < text.length && !fitsAt(part, at)) at++;
    if (!fitsAt(part, at)) return false;
    at += part.length;
  }
  return text.length - last.length >= at && fitsAt(last, text.length - last.length);
}
