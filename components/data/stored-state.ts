import { useState } from "react";

/**
 * A preference that is kept in the browser, and so stays out of shared links. Use it only in components that never
 * render on the server.
 */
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
