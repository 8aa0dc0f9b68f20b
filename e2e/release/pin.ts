// A pin is what one release answered. A later build may answer more, but nothing less.
import { type Shape, shapeBreaks, shapeOf } from "./shape";

export interface Answer {
  /** Short statements that hold for this question, such as "exit 1". */
  facts: string[];
  /** Statements that many questions share, such as the CSV's columns. They are kept once, under their topic. */
  shared?: Record<string, string[]>;
  /** JSON whose fields are pinned, under the name of its command or route. */
  json?: Record<string, unknown>;
}

export interface Pin {
  answers: Record<string, string[]>;
  shared: Record<string, string[]>;
  shapes: Record<string, Shape>;
}

/** Puts a question, written as a person would type it, to a build. */
export type Ask = (question: string) => Promise<Answer>;

export async function pinOf(questions: readonly string[], ask: Ask): Promise<Pin> {
  const pin: Pin = { answers: {}, shared: {}, shapes: {} };
  const documents: Record<string, unknown[]> = {};
  for (const question of questions) {
    const { facts, shared = {}, json = {} } = await ask(question);
    pin.answers[question] = [...new Set(facts)];
    for (const [topic, more] of Object.entries(shared)) {
      pin.shared[topic] = [...new Set([...(pin.shared[topic] ?? []), ...more])];
    }
    for (const [name, value] of Object.entries(json)) documents[name] = [...(documents[name] ?? []), value];
  }
  for (const [name, values] of Object.entries(documents)) pin.shapes[name] = shapeOf(values);
  return pin;
}

/** One fact of a pinned answer that is changed on purpose. `now` is null if nothing takes its place. */
export interface ChangedFact {
  readonly question: string;
  readonly was: string;
  readonly now: string | null;
}

/** Changes to questions that this pin does not ask are passed over. */
export function corrected(pin: Pin, changes: readonly ChangedFact[]): Pin {
  const answers = { ...pin.answers };
  for (const { question, was, now } of changes) {
    const facts = answers[question];
    if (!facts) continue;
    if (!facts.includes(was)) throw new Error(`"${question}" never answered "${was}".`);
    answers[question] = facts.flatMap((fact) => (fact === was ? (now ?? []) : fact));
  }
  return { ...pin, answers };
}

/** One line for each thing that the release answered and this build does not. */
export function breaks(pinned: Pin, actual: Pin): string[] {
  const lost = (part: "answers" | "shared"): string[] =>
    Object.entries(pinned[part]).flatMap(([key, facts]) => {
      const found = actual[part][key] ?? [];
      const instead = found.filter((fact) => !facts.includes(fact));
      const suffix = instead.length > 0 ? ` (new: ${instead.join("; ")})` : "";
      return facts.filter((fact) => !found.includes(fact)).map((fact) => `${key}: lost "${fact}"${suffix}`);
    });
  const reshaped = Object.entries(pinned.shapes).flatMap(([name, shape]) =>
    shapeBreaks(shape, actual.shapes[name] ?? {}).map((line) => `${name}: ${line}`),
  );
  return [...lost("answers"), ...lost("shared"), ...reshaped];
}
