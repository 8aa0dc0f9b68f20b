import { Problem } from "@/lib/core/common/problem";
import { formatNumber } from "@/lib/core/common/text";
import { type Comparison, type Condition, OPERATORS, SUBJECTS, type Subject } from "./condition";
import { type Mistake, VALUE_READERS } from "./values";

/** Long enough for an advisory that names a fixed build for each of fifty kernel streams. */
const MOST_CHARACTERS = 2000;

/** Reads an expression such as "containerd<1.7.29 or kernel<6.8.0-117-generic". */
export function parseCondition(text: string): Condition {
  if (text.length > MOST_CHARACTERS) {
    throw new Problem("bad-parameter", `A condition may have at most ${formatNumber(MOST_CHARACTERS)} characters.`);
  }
  const tokens = new Tokens(text);
  const condition = readCondition(tokens);
  if (tokens.peek() === "") return condition;
  const hint = 'Text with a space goes in quotes. There are no brackets: "and" binds tighter than "or".';
  throw tokens.mistake({ expected: '"and" or "or"', hint });
}

/**
 * A token is text in quotes (curly ones too, since conditions are pasted from web pages), a run of operator signs, a
 * comma, or a word.
 */
const TOKEN = /"[^"]*"|'[^']*'|“[^”]*”|[<>=!≤≥≠]+|[&|]+|,|[^\s<>=!≤≥≠,&|]+/g;

export class Tokens {
  private readonly all: readonly RegExpExecArray[];
  private at = 0;

  constructor(private readonly text: string) {
    this.all = [...text.matchAll(TOKEN)];
  }

  /** The token that many places ahead, or "" past the end. */
  peek(ahead: number = 0): string {
    return this.all[this.at + ahead]?.[0] ?? "";
  }

  take(): string {
    return this.all[this.at++]?.[0] ?? "";
  }

  mistake({ expected, hint }: Mistake): Problem {
    const before = this.text.slice(0, this.all[this.at]?.index).trim();
    const place = before === "" ? "at the start" : `after "${before}"`;
    const found = this.peek() === "" ? "nothing" : `"${unquoted(this.peek())}"`;
    return new Problem("bad-parameter", `Expected ${expected} ${place}, but found ${found}.`, hint);
  }
}

export function unquoted(token: string): string {
  return token.replace(/^"(.*)"$|^'(.*)'$|^“(.*)”$/s, "$1$2$3").trim();
}

export function subjectCalled(word: string): Subject | undefined {
  const loosely = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");
  return SUBJECTS.find((subject) => loosely(subject) === loosely(word));
}

/** Whether the word is a CVE or GHSA id. In a condition, a bare id is short for advisory=ID. */
export function isAdvisoryId(word: string): boolean {
  return /^(CVE-\d{4}-\d{4,}|GHSA(-\w{4}){3})$/i.test(word);
}

/**
 * Reads comparisons joined by "and" and "or". It stops at an "and" if `isMore` says that no comparison follows, so that
 * a search can continue with plain words.
 */
export function readCondition(tokens: Tokens, isMore: (ahead: number) => boolean = () => true): Condition {
  const condition = [[readComparison(tokens)]];
  for (;;) {
    const join = tokens.peek().toLowerCase();
    if (join === "or") condition.push([]);
    else if (join !== "and" || !isMore(1)) return condition;
    tokens.take();
    condition.at(-1)?.push(readComparison(tokens));
  }
}

function readComparison(tokens: Tokens): Comparison {
  if (isAdvisoryId(tokens.peek())) return { subject: "advisory", operator: "=", value: tokens.take() };
  const subject = subjectCalled(tokens.peek());
  if (!subject) {
    throw tokens.mistake({ expected: "a subject", hint: `Use one of ${SUBJECTS.join(", ")}, as in kernel<6.1.150.` });
  }
  tokens.take();

  const operator = OPERATORS.find((each) => each === tokens.peek().replace(/^==$/, "="));
  if (!operator) {
    throw tokens.mistake({ expected: "an operator", hint: `Use one of ${OPERATORS.join(" ")}, as in kernel<6.1.150.` });
  }
  tokens.take();

  if (/["'“”]/.test(unquoted(tokens.peek()))) {
    throw tokens.mistake({ expected: "text between two quotes", hint: 'Write it like os="Ubuntu 22*".' });
  }
  const value = VALUE_READERS[subject](unquoted(tokens.peek()), operator);
  if (typeof value !== "string") throw tokens.mistake(value);
  tokens.take();
  return { subject, operator, value };
}
