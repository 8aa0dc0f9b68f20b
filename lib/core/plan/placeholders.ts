// Commands have placeholders in capitals for what Skewboard cannot know. This file finds them and fills in the user's
// values.
import type { Placeholder } from "./schema";

const NUMBERED: readonly (readonly [pattern: RegExp, meaning: (number: string) => string])[] = [
  [/(\d+\.\d+)\.PATCH(?!-)/g, (minor) => `Patch release of ${minor}, such as ${minor}.2`],
  [/\bNEW_POOL_(\d+)\b/g, (number) => `Name of new pool ${number}`],
  [/\bKUBE_PROXY_1_(\d+)\b/g, (minor) => `kube-proxy build for 1.${minor}`],
];

/** `named` says what each of the platform's own placeholders stands for. */
export function placeholdersIn(lines: readonly string[], named: Readonly<Record<string, string>>): Placeholder[] {
  const text = lines.join("\n");
  const found = [
    ...Object.entries(named).filter(([name]) => holdsPlaceholder(text, name)),
    ...NUMBERED.flatMap(([pattern, meaning]) =>
      [...text.matchAll(pattern)].map(([name, number = ""]) => [name, meaning(number)] as const),
    ),
  ];
  return [...new Map(found)].map(([name, meaning]) => ({ name, meaning }));
}

/** Matches the placeholder as a whole word, or after the "v" of a version. */
function patternOf(name: string): RegExp {
  return new RegExp(`(?<=^|[^\\w-]|\\bv)${name.replaceAll(".", "\\.")}(?![\\w-])`, "g");
}

export function holdsPlaceholder(text: string, name: string): boolean {
  return patternOf(name).test(text);
}

/**
 * Why a value cannot be used, or null. A placeholder may be inside quotes, so a value that needs quoting is refused.
 */
export function faultInValue(name: string, value: string): string | null {
  const minor = /^(\d+\.\d+)\.PATCH$/.exec(name)?.[1];
  if (minor) return value.startsWith(`${minor}.`) && /^\d+\.\d+\.\d+$/.test(value) ? null : `Write it like ${minor}.2.`;
  return /^[\w/][\w@%+:,./-]*$/.test(value) ? null : "Use only letters, digits and _ @ % + : , . / -";
}

/** Replaces placeholders with the user's values. An invalid value is skipped, so its placeholder stays. */
export function fillIn(line: string, values: ReadonlyMap<string, string>): string {
  return [...values].reduce(
    (text, [name, value]) => (faultInValue(name, value) ? text : text.replace(patternOf(name), value)),
    line,
  );
}
