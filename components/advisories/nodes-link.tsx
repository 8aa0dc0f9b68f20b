import Link from "next/link";
import type { ReactNode } from "react";
import { useFleet } from "@/components/data/fleet";
import { hrefOf } from "@/components/data/url-state";

interface NodesLinkProps {
  advisory: string;
  uncompared?: boolean;
  children: ReactNode;
}

/** Leads to the inventory of the nodes that an advisory affects, or of those that cannot be compared with it. */
export function NodesLink({ advisory, uncompared, children }: NodesLinkProps): ReactNode {
  const { named } = useFleet();
  const href = hrefOf("/", { cluster: named, where: `advisory=${advisory}`, uncompared: uncompared ? "1" : null });
  return (
    <Link prefetch={false} href={href} title="Show them in the inventory" className="count-link">
      {children}
    </Link>
  );
}
