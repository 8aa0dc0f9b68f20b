import { Search } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { changeUrl, useUrl } from "@/components/data/url-state";

const TYPING_PAUSE_MS = 150;

export function SearchBox(): ReactNode {
  const search = useUrl().get("q") ?? "";
  const input = useRef<HTMLInputElement>(null);
  const pending = useRef<number | null>(null);

  // Back and "Clear all" change the URL from outside; what is being typed wins over it.
  useEffect(() => {
    if (input.current && pending.current === null) input.current.value = search;
  }, [search]);

  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent): void => {
      if (event.key !== "/" || (event.target instanceof Element && event.target.matches("input, select, textarea")))
        return;
      event.preventDefault();
      input.current?.focus();
    };
    addEventListener("keydown", focusOnSlash);
    return () => {
      removeEventListener("keydown", focusOnSlash);
      clearTimeout(pending.current ?? undefined);
    };
  }, []);

  const typed = (text: string): void => {
    clearTimeout(pending.current ?? undefined);
    pending.current = window.setTimeout(() => {
      pending.current = null;
      changeUrl({ q: text || null }, "replace");
    }, TYPING_PAUSE_MS);
  };

  return (
    <label className="control w-full outline-accent focus-within:outline-2 sm:w-72">
      <Search size={14} aria-hidden className="shrink-0 text-muted" />
      <input
        ref={input}
        type="search"
        aria-label="Search nodes"
        aria-keyshortcuts="/"
        placeholder="Search names, versions, pools"
        maxLength={500}
        onChange={({ target }) => typed(target.value)}
        className="min-w-0 flex-1 outline-none"
      />
    </label>
  );
}
