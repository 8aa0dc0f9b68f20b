import type { ReactNode } from "react";

/** Monospaced, with the vendor's suffix dimmed. */
export function Version({ raw }: { raw: string }): ReactNode {
  if (raw === "") return <span className="text-muted">–</span>;
  const [, main = raw, suffix = ""] = /^((?:[\w-]+:\/\/)?v?\d+(?:\.\d+)+)(.*)$/s.exec(raw) ?? [];
  return (
    <span className="font-mono text-xs" title={raw}>
      {main}
      <span className="text-muted">{suffix}</span>
    </span>
  );
}
