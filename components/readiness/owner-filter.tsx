import type { ReactNode } from "react";
import { changeUrl } from "@/components/data/url-state";
import { ownersIn } from "@/lib/core/assess/for-owner";
import type { Readiness } from "@/lib/core/assess/schema";
import { unique } from "@/lib/core/common/collections";

/** `readiness` is the whole cluster's. A link can name an owner who has no finding here. */
export function OwnerFilter({ readiness, owner }: { readiness: Readiness; owner: string | null }): ReactNode {
  const owners = unique([...ownersIn([...readiness.findings, ...readiness.waived]), ...(owner ? [owner] : [])]);
  if (owners.length === 0) return null;
  return (
    <select
      aria-label="Owner"
      value={owner ?? ""}
      onChange={({ target }) => changeUrl({ owner: target.value || null })}
      className="control h-7 max-w-48 text-ink"
    >
      <option value="">Every owner</option>
      {owners.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}
