// A report as plain data. Every string in it is text, and each renderer escapes it for its own format.

/** A colour. It is always shown together with words. */
export type Tone = "good" | "info" | "warning" | "confirm" | "bad" | "neutral";

export interface BarPart {
  readonly size: number;
  /** Null leaves this part of the bar empty, as before the start of a period on a time axis. */
  readonly tone: Tone | null;
}

export type Inline =
  | string
  | { readonly kind: "strong" | "muted"; readonly text: string }
  | { readonly kind: "badge"; readonly text: string; readonly tone: Tone }
  | { readonly kind: "link"; readonly text: string; readonly url: string }
  | { readonly kind: "bar"; readonly text: string; readonly parts: readonly BarPart[] };

/** One inline part, or several, which are joined with spaces. */
export type Text = Inline | readonly Inline[];

export type Block =
  | { readonly kind: "headline"; readonly text: string; readonly tone: Tone }
  | { readonly kind: "paragraph"; readonly text: Text }
  | { readonly kind: "list" | "columns"; readonly items: readonly Text[] }
  | { readonly kind: "table"; readonly head: readonly string[]; readonly rows: readonly (readonly Text[])[] }
  | { readonly kind: "shell"; readonly lines: readonly string[] }
  | { readonly kind: "section" | "appendix" | "folded"; readonly title: string; readonly blocks: readonly Block[] };

export interface Report {
  readonly title: string;
  readonly blocks: readonly Block[];
}

export const REPORT_FORMATS = ["markdown", "html"] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export function inlinesOf(text: Text): readonly Inline[] {
  return [text].flat().filter((inline) => inline !== "");
}

/** Splits text so that the odd-numbered parts are dates. Renderers keep those from wrapping at a hyphen. */
export function splitAtDates(text: string): string[] {
  return text.split(/(?<![\w.-])(\d{4}-\d\d-\d\d(?:T[\d:]{5,8}Z)?)/);
}

export function strong(text: string): Inline {
  return { kind: "strong", text };
}

export function muted(text: string): Inline {
  return { kind: "muted", text };
}

export function badge(text: string, tone: Tone): Inline {
  return { kind: "badge", text, tone };
}

/** Anything but a plain web address stays text, since a URL can come from a settings file. */
export function link(text: string, url: string): Inline {
  return /^https?:\/\/[^\s<>"\\|\p{C}]+$/u.test(url) ? { kind: "link", text, url } : text;
}

/** A stacked bar. `text` says the same in words, and is all that Markdown shows. */
export function bar(text: string, parts: readonly BarPart[]): Inline {
  return { kind: "bar", text, parts: parts.filter(({ size }) => size > 0) };
}

// Each builder below returns an empty list for no content, so a report can spread them without conditions.

export function headline(text: string, tone: Tone): Block[] {
  return [{ kind: "headline", text, tone }];
}

export function paragraph(...parts: readonly (Inline | null)[]): Block[] {
  const text = parts.flatMap((part) => part || []);
  return text.length > 0 ? [{ kind: "paragraph", text }] : [];
}

export function list(items: readonly Text[]): Block[] {
  return items.length > 0 ? [{ kind: "list", items }] : [];
}

/** A list of many short phrases. It is laid out in columns where the format allows, and otherwise as one sentence. */
export function columns(items: readonly Text[]): Block[] {
  return items.length > 0 ? [{ kind: "columns", items }] : [];
}

export function table(head: readonly string[], rows: readonly (readonly Text[])[]): Block[] {
  return rows.length > 0 ? [{ kind: "table", head, rows }] : [];
}

export function shell(commands: readonly string[]): Block[] {
  return commands.length > 0 ? [{ kind: "shell", lines: commands.flatMap((command) => command.split("\n")) }] : [];
}

export function section(title: string, blocks: readonly Block[]): Block[] {
  return blocks.length > 0 ? [{ kind: "section", title, blocks }] : [];
}

/** A section that starts a new page on paper. */
export function appendix(title: string, blocks: readonly Block[]): Block[] {
  return blocks.length > 0 ? [{ kind: "appendix", title, blocks }] : [];
}

/** A section that is collapsed on screen, and expanded in print. */
export function folded(title: string, blocks: readonly Block[]): Block[] {
  return blocks.length > 0 ? [{ kind: "folded", title, blocks }] : [];
}
