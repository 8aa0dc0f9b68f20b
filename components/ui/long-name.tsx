import type { ReactNode } from "react";

const KEPT_CHARACTERS = 10;

/**
 * Node names differ at the end of the host part. So when space is short the domain is cut first, and then the middle of
 * the host.
 */
export function LongName({ name }: { name: string }): ReactNode {
  const domain = /\.(?:[a-z][\w-]*\.)*[a-z]+$/.exec(name)?.[0] ?? "";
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
