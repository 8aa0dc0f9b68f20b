import type { ReactNode } from "react";

/** Monospaced, with the vendor's suffix dimmed. `inherit` leaves the font and the tooltip to what is around it. */
export function Version({ raw, inherit }: { raw: string; inherit?: boolean }): ReactNode {
  if (raw === "") return <span className="text-muted">–</span>;
  const [, main = raw, suffix = ""] = /^((?:[\w-]+:\/\/)?v?\d+(?:\.\d+)+)(.*)$/s.exec(raw) ?? [];
  return (
    <span className={inherit ? undefined : "font-mono text-xs"} title={inherit ? undefined : raw}>
      {main}
      <span className="text-muted in-data-wraps:inline-block">{suffix}</span>
    </span>
  );
}
