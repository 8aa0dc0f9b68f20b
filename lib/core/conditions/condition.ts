// The language of --where, the search box, and of the standards and advisories in the settings. A parsed condition is
// plain data.

export const RUNTIME_SUBJECTS = ["containerd", "cri-o", "docker"] as const;
export const SUBJECTS = [
  "kubelet",
  "kubeProxy",
  "kernel",
  ...RUNTIME_SUBJECTS,
  "os",
  "nodeImage",
  "imageDate",
  "imageAge",
  "age",
  "advisory",
] as const;
export const OPERATORS = ["<", "<=", ">", ">=", "=", "!="] as const;

export type Subject = (typeof SUBJECTS)[number];
export type Operator = (typeof OPERATORS)[number];

export interface Comparison {
  readonly subject: Subject;
  readonly operator: Operator;
  /** Already validated for `subject`, and normalised. */
  readonly value: string;
}

/** An "or" of "and"s: the condition holds when all the comparisons of any one inner list hold. */
export type Condition = readonly (readonly Comparison[])[];

/** Null means that the node cannot be compared. Never treat that as false. */
export type Truth = boolean | null;

function formatComparison({ subject, operator, value }: Comparison): string {
  return [subject, operator, /[\s<>=!,&|()]/.test(value) ? `"${value}"` : value].join("");
}

export function formatCondition(condition: Condition): string {
  return condition.map((all) => all.map(formatComparison).join(" and ")).join(" or ");
}

export function mentions(condition: Condition, ...subjects: Subject[]): boolean {
  return condition.some((all) => all.some(({ subject }) => subjects.includes(subject)));
}

/** True for numbers alone, such as "6.1.150", and false for a vendor's build. */
export function isPlainVersion(value: string): boolean {
  return /^\d+(\.\d+){0,2}$/.test(value);
}

export function isEquality(operator: Operator): boolean {
  return operator === "=" || operator === "!=";
}
