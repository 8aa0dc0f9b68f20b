import { useState } from "react";

/** A person's taste, kept in their browser and out of the links that they share. For components that render only there. */
export function useStoredList(
  key: string,
  fallback: readonly string[],
): [readonly string[], (list: readonly string[]) => void] {
  const name = `skewboard.${key}`;
  const [list, setList] = useState<readonly string[]>(() => storage()?.getItem(name)?.split(",") ?? fallback);
  return [
    list,
    (next) => {
      setList(next);
      storage()?.setItem(name, next.join(","));
    },
  ];
}

function storage(): Storage | null {
  try {
    return localStorage;
  } catch {
    // The browser forbids storage, so the choice lasts until the page closes.
    return null;
  }
}
