// Splits a row of `kubectl get nodes` into cells: by alignment, else at gaps, else word by word. A split counts only if
// every cell looks right for its column, so that a value cannot land in the wrong column unnoticed.
import { isCutVersion } from "./section";
import { isStatus } from "./summary";
import type { Layout } from "./table-layout";

export interface Cells {
  /** The cells of kubectl's own columns, by heading. */
  readonly own: Readonly<Record<string, string>>;
  /** The filled cells of -L, by heading in lower case. Null if it is not clear which columns are blank. */
  readonly extra: Readonly<Record<string, string>> | null;
  /** The row wraps inside its OS image, and it is unknown whether a space stood at the line break. */
  readonly doubtful?: boolean;
}

export const AGE = /^(?:(?:\d{1,6}[smhdy]){1,3}|<unknown>|<invalid>)$/;
/** Matches an IP address, also as people redact one: "<node-ip>", "10.x.x.x", "***". */
export const ADDRESS = /^(?:<[^>]*>|[\dxX*]+(?:\.[\dxX*]+){3}|[\da-f]{0,4}:[\da-f]{0,4}:[\da-f:]*|[xX*]{3,})$/;
const KERNEL = /^(?:(?:\d|10)\.\d+\.\d\S*|<unknown>)(?: \(\w+\))?$/;
const RUNTIME = /^(?:[\w.-]+:\/\/\S+|<unknown>)$/;
const RUNTIME_NAMES = ["containerd://", "cri-o://", "docker://"];
const ARCHITECTURE = /^\(\w+\)$/;
const LABELS = /^(?:<none>$|[\w./-]+=)/;

export function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

export function splitRow(text: string, layout: Layout): Cells | null {
  return splitAligned(text, layout) ?? splitAtGaps(text, layout) ?? splitWords(text, layout);
}

/** For a row that is aligned as kubectl printed it: each cell starts under its heading. */
export function splitAligned(text: string, layout: Layout): Cells | null {
  const { offsets } = layout;
  if (!offsets) return null;
  const slices = offsets.map((offset, index) => text.slice(offset, offsets[index + 1]).trimEnd());
  const fits = offsets.every((offset, index) => (text[offset - 1] ?? " ") === " " && !slices[index]?.startsWith(" "));
  return fits ? fromValues(slices, layout) : null;
}

/** For a row that has lost its alignment, but still has tabs or runs of spaces between its cells. */
function splitAtGaps(text: string, layout: Layout): Cells | null {
  const isNote = (value: string, at: number): boolean =>
    !isOneWord(value) && layout.extra.some(({ index }) => index === at);
  // A label's value has no space, so such a cell is a note that someone added in a spreadsheet.
  const values = text.includes("\t")
    ? text.split("\t").map((value, at) => (isNote(value.trim(), at) ? "" : value.trim()))
    : text.split(/ {2,}/);
  return values.length === layout.headings.length ? fromValues(values, layout) : null;
}

/** For a row with only single spaces. The OS image is whatever lies between the addresses and the kernel. */
function splitWords(text: string, layout: Layout): Cells | null {
  const words = wordsOf(text);
  if (layout.rearranged) return words.length === layout.headings.length ? fromValues(words, layout) : null;
  const own: Record<string, string> = {};
  if (layout.own.includes("LABELS")) own.LABELS = words.pop() ?? "";

  for (const heading of layout.own.filter((each) => each !== "LABELS")) {
    const length = wordsInCell(heading, words, layout);
    if (length < 0) return null;
    own[heading] = words.splice(0, length).join(" ");
  }
  if (words.length > layout.extra.length && !layout.inferred) return null;
  const isUnambiguous = words.length === 0 || words.length === layout.extra.length;
  return looksRight(own) ? { own, extra: isUnambiguous ? labelsOf(words, layout) : null } : null;
}

/** The number of words at the start of `words` that belong to the column `heading`. Negative if that is unknown. */
function wordsInCell(heading: string, words: readonly string[], { own, extra }: Layout): number {
  if (heading === "KERNEL-VERSION") return ARCHITECTURE.test(words[1] ?? "") ? 2 : 1;
  if (heading === "OS-IMAGE") {
    const runtime = words.findLastIndex((word) => RUNTIME.test(word));
    if (!own.includes("KERNEL-VERSION"))
      return own.includes("CONTAINER-RUNTIME") ? runtime : words.length - extra.length;
    if (!own.includes("CONTAINER-RUNTIME")) return words.findLastIndex((word) => KERNEL.test(word));
    const kernel = runtime - (ARCHITECTURE.test(words[runtime - 1] ?? "") ? 2 : 1);
    return KERNEL.test(words[kernel] ?? "") ? kernel : -1;
  }
  if (heading !== "VERSION") return 1;
  // VERSION is blank until the kubelet has reported, so the next word may belong to a later column.
  const [next] = words;
  if (next === undefined || ADDRESS.test(next)) return 0;
  const mayBeLabel = !own.includes("OS-IMAGE") && words.length <= extra.length;
  return mayBeLabel && !next.startsWith("v") ? 0 : 1;
}

function fromValues(values: readonly string[], layout: Layout): Cells | null {
  const { headings, own, extra } = layout;
  const cells = Object.fromEntries(own.map((heading) => [heading, values[headings.indexOf(heading)] ?? ""]));
  const labelValues = extra.map(({ index }) => values[index] ?? "");
  return looksRight(cells) && labelValues.every(isOneWord)
    ? { own: cells, extra: labelsOf(labelValues, layout) }
    : null;
}

function labelsOf(values: readonly string[], { extra }: Layout): Record<string, string> {
  return Object.fromEntries(
    extra.flatMap(({ heading }, at) => (values[at] ? [[heading.toLowerCase(), values[at]]] : [])),
  );
}

function isOneWord(text: string): boolean {
  return !/\s/.test(text);
}

function looksRight(cells: Cells["own"]): boolean {
  return Object.entries(cells).every(([heading, text]) => {
    switch (heading) {
      case "STATUS":
        return isStatus(text) || isTranslatedStatus(text);
      case "AGE":
        return AGE.test(text);
      case "VERSION":
        return isOneWord(text) && !isCutVersion(text) && !ADDRESS.test(text);
      case "OS-IMAGE":
      case "KERNEL-VERSION":
        return text !== "" && !/ {3}|\t|:\/\//.test(text);
      case "CONTAINER-RUNTIME":
        return isOneWord(text) && !isCutRuntime(text) && !/^\d/.test(text);
      case "LABELS":
        return isOneWord(text) && LABELS.test(text);
      default:
        return text !== "" && isOneWord(text);
    }
  });
}

export function hasUsualVersions({ own }: Cells): boolean {
  const { "KERNEL-VERSION": kernel, "CONTAINER-RUNTIME": runtime } = own;
  return (kernel === undefined || KERNEL.test(kernel)) && (runtime === undefined || RUNTIME.test(runtime));
}

/** True for a word that may be a translated status, as in a table copied from a page that a browser translated. */
export function isTranslatedStatus(text: string): boolean {
  return /^[\p{Lu}\p{Lo}][\p{L}\p{M},，、]*$/u.test(text);
}

function isCutRuntime(text: string): boolean {
  return RUNTIME_NAMES.some(
    (name) => name.startsWith(text) || (text.startsWith(name) && isCutVersion(text.slice(name.length))),
  );
}
