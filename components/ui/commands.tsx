import { Check, ChevronDown, ChevronUp, Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button } from "./button";

interface CommandsProps {
  lines: readonly string[];
  label: string;
  /** The one command that matters. It shows in place of the lines, which open on demand and are what Copy gives. */
  main?: string | null;
}

/** Shell lines with a copy button. */
export function Commands({ lines, label, main }: CommandsProps): ReactNode {
  const [outcome, setOutcome] = useState<"Copied" | "Press Ctrl+C" | null>(null);
  const [open, setOpen] = useState(false);
  const code = useRef<HTMLPreElement>(null);
  if (lines.length === 0) return null;
  const text = lines.join("\n");
  const folds = Boolean(main) && main !== text;

  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(`${text}\n`);
      setOutcome("Copied");
    } catch {
      // A page served over plain HTTP has no clipboard, so the whole text is shown and selected instead.
      flushSync(() => setOpen(true));
      if (code.current) getSelection()?.selectAllChildren(code.current);
      setOutcome("Press Ctrl+C");
    }
    setTimeout(() => setOutcome(null), 2500);
  };

  return (
    <div className="flow-root rounded-md border bg-raised px-2.5 py-2">
      <div className="float-right -my-0.5 -mr-1.5 ml-2 flex gap-1 *:h-6 *:gap-1 *:px-1.5 *:text-xs">
        {folds && (
          <Button
            icon={open ? ChevronUp : ChevronDown}
            onClick={() => setOpen(!open)}
            aria-expanded={open}
            aria-label={`Script: ${label}`}
          >
            Script
          </Button>
        )}
        <Button icon={outcome === "Copied" ? Check : Copy} onClick={copy} aria-label={outcome ?? `Copy ${label}`}>
          {outcome ?? "Copy"}
        </Button>
      </div>
      <pre ref={code} className="font-mono text-xs leading-relaxed whitespace-pre-wrap wrap-anywhere">
        {main && (!folds || !open) ? <Words text={main} /> : <Script text={text} />}
      </pre>
    </div>
  );
}

/** Keeps each word on one line. A browser would otherwise break at any hyphen, and cut a flag in two. */
function Words({ text }: { text: string }): ReactNode {
  return text.split(/( )/).map((word, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: the words are fixed runs of text
    <span key={index} className={word === " " ? undefined : "inline-block"}>
      {word}
    </span>
  ));
}

/** Comments are muted. */
function Script({ text }: { text: string }): ReactNode {
  return text.split(/^(\s*#.*)$/m).map((part, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: the parts are fixed runs of text
    <span key={index} className={index % 2 === 1 ? "text-muted" : undefined}>
      {part}
    </span>
  ));
}
