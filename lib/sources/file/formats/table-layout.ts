import { isStatus } from "./summary";
import { ADDRESS, AGE, isTranslatedStatus, wordsOf } from "./table-cells";

/** The columns of a table of nodes. */
export interface Layout {
  readonly headings: readonly string[];
  /** The position at which each heading starts. Null if the header has lost its alignment. */
  readonly offsets: readonly number[] | null;
  /** The headings of kubectl's built-in columns, in order. */
  readonly own: readonly string[];
  /** The label columns that -L adds. */
  readonly extra: readonly { readonly heading: string; readonly index: number }[];
  /** There was no header, so the words after the last known column are -L columns that have no name. */
  readonly inferred: boolean;
  /** The header does not start as kubectl's does, because someone has moved its columns. */
  readonly rearranged?: boolean;
}

const WIDE = ["INTERNAL-IP", "EXTERNAL-IP", "OS-IMAGE", "KERNEL-VERSION", "CONTAINER-RUNTIME"];
const OWN = ["NAME", "STATUS", "ROLES", "AGE", "VERSION", ...WIDE];

/**
 * Matches kubectl's first columns, or any subset of them up to VERSION. It needs STATUS or ROLES, since other kinds'
 * tables would otherwise match too.
 */
const USUAL_HEADER = new RegExp(
  String.raw`^NAME\s+(?:STATUS\s+ROLES\b|(?:STATUS|ROLES)\s+(?:AGE\s+)?VERSION\b|(?:AGE\s+)?VERSION(?:\s*$|\s+(?:${WIDE.join("|")}|LABELS)\b))`,
);
export const KUBELET_VERSION = /^v\d+\.\d+\.\d/;
const ROLES = /^(?:<none>|[a-zA-Z][\w.,-]*)$/;

const ONLY_OF_NODES = ["ROLES", "OS-IMAGE", "KERNEL-VERSION", "CONTAINER-RUNTIME"];

/** Columns may come in any order. If there are more than the name and version, one must show that the rows are nodes. */
export function isHeader(text: string): boolean {
  if (!text.includes("NAME")) return false;
  if (USUAL_HEADER.test(text)) return true;
  const words = wordsOf(text);
  // A first column of another name, such as CLUSTER, may mean that the rows are not of one cluster.
  return (
    isOwnHeading(words[0] ?? "") &&
    ["NAME", "VERSION"].every((heading) => words.includes(heading)) &&
    (words.length === 2 || ONLY_OF_NODES.some((heading) => words.includes(heading)))
  );
}

export function isOwnHeading(word: string): boolean {
  return OWN.includes(word) || word === "LABELS";
}

export function layoutOfHeader(header: string): Layout {
  const found = [...header.matchAll(/\S+/g)];
  const headings = found.map(([heading]) => heading);
  // A label column from -L can repeat a heading of kubectl's own, such as VERSION or ROLES.
  const isOwn = (heading: string, index: number): boolean =>
    heading === "LABELS" ? index === headings.length - 1 : OWN.includes(heading) && headings.indexOf(heading) === index;
  return {
    headings,
    offsets: /\t|\S \S/.test(header) ? null : found.map(({ index }) => index),
    own: headings.filter(isOwn),
    extra: headings.flatMap((heading, index) => (isOwn(heading, index) ? [] : [{ heading, index }])),
    inferred: false,
    rearranged: !USUAL_HEADER.test(header),
  };
}

/** Infers the columns from a row, for a table without a header. Null if the row is not a node's. */
export function layoutOfRow(text: string): Layout | null {
  const [, status = "", ...rest] = wordsOf(text);
  // Old releases print no roles, and people take the age out of a table to compare it with another.
  const roles = ROLES.test(rest[0] ?? "") && rest.shift() ? ["ROLES"] : [];
  const age = AGE.test(rest[0] ?? "") && rest.shift() ? ["AGE"] : [];
  // Tables of other kinds have a status and an age too, so those alone do not make this a node's row.
  const signs = roles.length + age.length + Number(KUBELET_VERSION.test(rest[0] ?? ""));
  if (isStatus(status) ? signs < 2 : signs < 3 || !isTranslatedStatus(status)) return null;
  const own = ["NAME", "STATUS", ...roles, ...age, "VERSION", ...wideColumnsOf(rest)];
  if (/=|^<none>$/.test(rest.at(-1) ?? "")) own.push("LABELS");
  return { headings: own, offsets: null, own, extra: [], inferred: true };
}

/** Whether the header stops short of VERSION, or in the middle of one of kubectl's headings. */
export function isCutInHeader({ headings, own }: Layout): boolean {
  const [before = "", last = ""] = headings.slice(-2);
  const next = OWN.includes(before) ? OWN[OWN.indexOf(before) + 1] : undefined;
  return !own.includes("VERSION") || (next !== last && next?.startsWith(last) === true);
}

/** Releases before 1.11 print one address, and those before 1.8 no runtime. */
function wideColumnsOf(rest: readonly string[]): string[] {
  const start = ADDRESS.test(rest[0] ?? "") ? 0 : 1;
  if (!ADDRESS.test(rest[start] ?? "") && rest.some((word) => word.includes("://"))) return WIDE.slice(2);
  // A lone "<none>" is the LABELS column, not an address.
  if (!ADDRESS.test(rest[start] ?? "") || (rest.length === start + 1 && rest[start] === "<none>")) return [];
  if (ADDRESS.test(rest[start + 1] ?? "")) return WIDE;
  return WIDE.slice(1, rest.some((word) => word.includes("://")) ? undefined : -1);
}
