import { Problem } from "@/lib/core/common/problem";
import type { Condition, Subject } from "./condition";
import { isAdvisoryId, readCondition, subjectCalled, Tokens, unquoted } from "./parse";

export interface Search {
  /** The plain words of the search, in lower case. */
  readonly words: readonly string[];
  readonly conditions: readonly Condition[];
}

/** Searched as plain words, these would find the nodes at a version, when the user meant those below or above it. */
const COMPARING_WORD =
  /^(below|under|before|older|lower|less|above|over|after|newer|higher|greater|least|most|between|[lg]te?)$/i;
/** A runtime's name is part of the version that a node reports, so it can be searched for. These words are not. */
const COMPONENTS: readonly Subject[] = ["kubelet", "kubeProxy", "kernel"];

/**
 * A search may hold conditions among its words: "web kernel<6.1.150". Syntax that is not supported, such as "not" or *,
 * is refused so that it is not searched for as a word.
 */
export function parseSearch(text: string): Search {
  const tokens = new Tokens(text);
  const startsComparison = (ahead: number): boolean =>
    isAdvisoryId(tokens.peek(ahead)) || [ahead, ahead + 1].some((at) => /^[<>=!≤≥≠]/.test(tokens.peek(at)));
  const words: string[] = [];
  const conditions: Condition[] = [];
  while (tokens.peek() !== "") {
    refuseUnsupported(tokens);
    if (startsComparison(0)) conditions.push(readCondition(tokens, startsComparison));
    else words.push(...unquoted(tokens.take()).toLowerCase().split(/\s+/));
  }
  // A row must match everything anyway, so "and" adds nothing.
  return { words: words.filter((word) => !["", ",", "and", "&&"].includes(word)), conditions };
}

function refuseUnsupported(tokens: Tokens): void {
  const [word, next] = [tokens.peek(), tokens.peek(1)];
  const refuse = (message: string, hint: string): never => {
    throw new Problem("bad-parameter", message, hint);
  };
  if (/^(or|\|+)$/i.test(word) || (word === "," && next !== "")) {
    refuse(
      `A search cannot take "${word}" here.`,
      'Only comparisons and advisories can be joined, with "or". For several pools or zones, choose them as filters.',
    );
  }
  if (/^not$/i.test(word) && next !== "" && !"ready".startsWith(next.toLowerCase())) {
    refuse("A search cannot exclude a word.", "Filter by the values to keep, or compare with !=.");
  }
  if (/^-[a-z]/i.test(word)) {
    refuse(
      "A search cannot exclude a word.",
      `Filter by the values to keep. To find "${word}" itself, put it in quotes.`,
    );
  }
  if (word.includes("*"))
    refuse("A search cannot contain *.", "Leave it out: a search already matches any part of a name or a version.");
  if (COMPARING_WORD.test(word) && /^(than|v?\d)/i.test(next)) {
    refuse(`A search does not understand "${word}".`, "Compare with a sign, as in containerd<1.7.29.");
  }
  const subject = subjectCalled(word);
  if (subject && COMPONENTS.includes(subject) && /^v?\d/i.test(next)) {
    refuse(`A search needs a sign between "${word}" and "${next}".`, `Write ${subject}=${next}, or use < or >.`);
  }
  if (/^[=!]/.test(next) && !subject && word.toLowerCase() !== "runtime") {
    refuse(
      `A search cannot compare "${word}".`,
      "For a label such as team=shop, use the Labels filter, or -l. For a pool, a zone or a status, type just its name.",
    );
  }
}
