import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { PageLink } from "@/components/ui/links";

export const ADVISORIES_PATH = "/history/advisories";
const VIEWS = { "/history": "Changes", [ADVISORIES_PATH]: "Advisories" };

export function HistoryViews(): ReactNode {
  const pathname = usePathname();
  return (
    <nav aria-label="Views of history" className="segments">
      {Object.entries(VIEWS).map(([path, title]) => (
        <PageLink key={path} to={path} aria-current={path === pathname || undefined} className="">
          {title}
        </PageLink>
      ))}
    </nav>
  );
}
