export type Labels = Readonly<Record<string, string>>;

/** Reads own properties only, so that the key "constructor" does not find `Object.prototype.constructor`. */
export function labelValue(labels: Labels, key: string): string | undefined {
  return Object.hasOwn(labels, key) ? labels[key] : undefined;
}
