// Text that needs care to wrap or shorten well: dates, versions and long names.
import type { ReactNode } from "react";
import { splitAtDates } from "@/lib/core/report/document/model";

/** Text whose dates stay on one line. A browser would otherwise break them at a hyphen. */
export function WholeDates({ text }: { text: string }): ReactNode {
  return splitAtDates(text).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: the parts are fixed runs of text
      <time key={index} className="whitespace-nowrap">
        {part}
      </time>
    ),
  );
}

/** A paragraph for each text. */
export function Lines({ texts, className }: { texts: readonly string[]; className?: string }): ReactNode {
  return texts.map((text) => (
    <p key={text} className={className}>
      <WholeDates text={text} />
    </p>
  ));
}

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

const KEPT_CHARACTERS = 10;

/**
 * Node names differ at the end of the host part. So when space is short the domain, or a group's "(no pool)", is cut
 * first, and then the middle of the host.
 */
export function LongName({ name }: { name: string }): ReactNode {
  const domain = /\.(?:[a-z][\w-]*\.)*[a-z]+$| \(no pool\)$/.exec(name)?.[0] ?? "";
  const host = name.slice(0, name.length - domain.length);
  return (
    <span className="flex whitespace-pre">
      <span className="flex max-w-full shrink-0">
        <span className="overflow-hidden text-ellipsis">{host.slice(0, -KEPT_CHARACTERS)}</span>
        <span className="shrink-0">{host.slice(-KEPT_CHARACTERS)}</span>
      </span>
      {domain && <span className="overflow-hidden text-ellipsis text-muted">{domain}</span>}
    </span>
  );
}
