// In bytes, on a 64-bit V8.
const SLOT = 8;
const STRING = 24;
const OBJECT = 64;
const COLLECTION = 192;
const ENTRY = 48;
const FIELD_NAME = 192;

/** About how many bytes a copy of plain data takes. Counting stops once it has passed `most`. */
export function sizeInMemory(root: unknown, most: number): number {
  // A copy shares objects as the original does, and V8 holds each field's name once. Other strings are not shared.
  const seen = new Set<object | string>();
  const isNew = (value: object | string): boolean => seen.size < seen.add(value).size;
  let size = 0;

  const add = (value: unknown): void => {
    size += SLOT;
    if (size > most) return;
    if (typeof value === "string") size += STRING + value.length * (/[\u0100-\uffff]/.test(value) ? 2 : 1);
    if (typeof value !== "object" || value === null || !isNew(value)) return;
    if (value instanceof Map || value instanceof Set) {
      size += COLLECTION + ENTRY * value.size;
      for (const member of value.values()) add(member);
      if (value instanceof Map) for (const key of value.keys()) add(key);
      return;
    }
    size += OBJECT;
    for (const member of Object.values(value)) add(member);
    for (const name of Array.isArray(value) ? [] : Object.keys(value).filter(isNew)) {
      size += FIELD_NAME;
      add(name);
    }
  };
  add(root);
  return size;
}
