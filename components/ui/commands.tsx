import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";

/** Shell lines with a copy button. */
export function Commands({ lines, label }: { lines: readonly string[]; label: string }): ReactNode {
  const [outcome, setOutcome] = useState<"Copied" | "Press Ctrl+C" | null>(null);
  const code = useRef<HTMLPreElement>(null);
  if (lines.length === 0) return null;
  const text = lines.join("\n");

  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(`${text}\n`);
      setOutcome("Copied");
    } catch {
      // A page served over plain HTTP has no clipboard.
      if (code.current) getSelection()?.selectAllChildren(code.current);
      setOutcome("Press Ctrl+C");
    }
    setTimeout(() => setOutcome(null), 2500);
  };

  return (
    <div className="rounded-md border bg-raised p-2.5">
      <button
        type="button"
        onClick={copy}
        aria-label={outcome ?? `Copy ${label}`}
        className="control button float-right -mt-1 -mr-1 ml-2 h-6 px-1.5 text-xs"
      >
        {outcome === "Copied" ? <Check size={12} aria-hidden /> : <Copy size={12} aria-hidden />}
        {outcome ?? "Copy"}
      </button>
      <pre ref={code} className="font-mono text-xs leading-relaxed whitespace-pre-wrap wrap-anywhere">
        {text.split(/^(\s*#.*)$/m).map((part, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the parts are fixed runs of text
          <span key={index} className={index % 2 === 1 ? "text-muted" : undefined}>
            {part}
          </span>
        ))}
      </pre>
    </div>
  );
}
