import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useFleet } from "@/components/data/fleet";
import { hrefOf } from "@/components/data/url-state";

export const ADVISORIES_PATH = "/history/advisories";
const VIEWS = { "/history": "Changes", [ADVISORIES_PATH]: "Advisories" };

export function HistoryViews(): ReactNode {
  const pathname = usePathname();
  const { named } = useFleet();
  return (
    <nav aria-label="Views of history" className="control gap-0.5 bg-raised px-0.5">
      {Object.entries(VIEWS).map(([path, title]) => (
        <Link
          key={path}
          href={hrefOf(path, { cluster: named })}
          prefetch={false}
          aria-current={path === pathname || undefined}
          className="rounded px-2 py-[3px] text-muted aria-[current]:bg-surface aria-[current]:font-medium aria-[current]:text-ink aria-[current]:shadow-sm"
        >
          {title}
        </Link>
      ))}
    </nav>
  );
}
