import { Search } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { currentUrl, useUrl } from "@/components/data/url-state";
import { detailOf, type ProblemDetail } from "@/lib/core/common/problem";
import { parseSearch } from "@/lib/core/conditions/search";
import { useChangeView } from "./view";
import { UNFOLD } from "./view-url";

const TYPING_PAUSE_MS = 150;

interface TypedSearch {
  text: string;
  /** What is searched for, which stays as it was while the text has a mistake. The URL follows after a pause. */
  q: string;
  mistake: ProblemDetail | null;
  type(text: string): void;
}

function mistakeIn(text: string): ProblemDetail | null {
  try {
    parseSearch(text);
    return null;
  } catch (error) {
    return detailOf(error);
  }
}

export function useTypedSearch(): TypedSearch {
  const inUrl = useUrl().get("q") ?? "";
  const change = useChangeView();
  const [text, setText] = useState(inUrl);
  const sent = useRef(inUrl);
  /** The searches that were put in the URL, and that no render has brought back yet. */
  const underWay = useRef<string[]>([]);
  const mistake = mistakeIn(text);
  const q = mistake ? sent.current : text;

  // Back and "Clear all" change the URL from outside. A render can lag behind it, and must not undo what is typed.
  useEffect(() => {
    const position = underWay.current.indexOf(inUrl);
    underWay.current.splice(0, position + 1);
    if (position >= 0 || inUrl === sent.current || inUrl !== (currentUrl().get("q") ?? "")) return;
    sent.current = inUrl;
    underWay.current = [];
    setText(inUrl);
  }, [inUrl]);

  useEffect(() => {
    if (q === sent.current) return;
    const pause = setTimeout(() => {
      // Back undoes a whole search, not one keystroke of it.
      const mode = sent.current === "" ? "push" : "replace";
      sent.current = q;
      underWay.current.push(q);
      change({ q: q || null, uncompared: null, ...UNFOLD }, mode);
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(pause);
  }, [q, change]);

  return { text, q, mistake, type: setText };
}

export function SearchBox({ search: { text, mistake, type } }: { search: TypedSearch }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const mistakeId = useId();

  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent): void => {
      if (event.key !== "/" || (event.target instanceof Element && event.target.matches("input, select, textarea")))
        return;
      event.preventDefault();
      input.current?.focus();
    };
    addEventListener("keydown", focusOnSlash);
    return () => removeEventListener("keydown", focusOnSlash);
  }, []);

  return (
    <div className="relative w-full sm:w-auto sm:max-w-md sm:min-w-56 sm:flex-1 print:hidden">
      <label className="control flex outline-accent focus-within:outline-2">
        <Search size={14} aria-hidden className="shrink-0 text-muted" />
        <input
          ref={input}
          type="search"
          aria-label="Search nodes"
          aria-keyshortcuts="/"
          aria-invalid={mistake !== null}
          aria-describedby={mistake ? mistakeId : undefined}
          placeholder="Search, or try kernel<6.1.150"
          maxLength={500}
          spellCheck={false}
          value={text}
          onChange={({ target }) => type(target.value)}
          className="min-w-0 flex-1 outline-none"
        />
      </label>
      {mistake && (
        <p id={mistakeId} role="status" className="card absolute top-9 z-20 w-full p-2 text-xs shadow-lg wrap-anywhere">
          <span data-tone="bad" className="font-medium text-tone">
            {mistake.message}
          </span>{" "}
          {mistake.hint}
        </p>
      )}
    </div>
  );
}
