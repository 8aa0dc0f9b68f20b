import { useSearchParams } from "next/navigation";
import { useMemo } from "react";

export type UrlChanges = Record<string, string | readonly string[] | null>;

/** The URL holds the whole state of a view, so that a link reproduces it. */
export function useUrl(): URLSearchParams {
  const query = useSearchParams().toString();
  return useMemo(() => new URLSearchParams(query), [query]);
}

export function withChanges(parameters: URLSearchParams, changes: UrlChanges): URLSearchParams {
  const next = new URLSearchParams(parameters);
  for (const [name, values] of Object.entries(changes)) {
    next.delete(name);
    for (const value of [values ?? []].flat()) next.append(name, value);
  }
  return next;
}

export function queryOf(changes: UrlChanges): URLSearchParams {
  return withChanges(new URLSearchParams(), changes);
}

export function hrefOf(path: string, changes: UrlChanges): string {
  const query = queryOf(changes).toString();
  return query ? `${path}?${query}` : path;
}

/** Event handlers read this, since the URL can be newer than the last render. */
export function currentUrl(): URLSearchParams {
  return new URLSearchParams(location.search);
}

/** The values with this one added or removed. */
export function toggled(values: readonly string[], value: string): string[] {
  return values.includes(value) ? values.filter((each) => each !== value) : [...values, value];
}

/** `replace` is for changes too small for the Back button, such as a keystroke. */
export function changeUrl(changes: UrlChanges, mode: "push" | "replace" = "push"): void {
  const query = withChanges(currentUrl(), changes).toString();
  history[mode === "push" ? "pushState" : "replaceState"](null, "", query ? `?${query}` : location.pathname);
}
