import { Popover } from "radix-ui";
import type { ReactNode } from "react";
import { useScreenData } from "@/components/data/api";
import { queryOf } from "@/components/data/url-state";
import { PageLink } from "@/components/ui/links";
import { Menu } from "@/components/ui/menu";
import { plural } from "@/lib/core/common/text";
import { formatInstant } from "@/lib/core/history/time";

/** The clusters that have a history but are no longer in the kubeconfig. */
export function RetiredClusters(): ReactNode {
  const retired = useScreenData("recorded-clusters", queryOf({})).data?.clusters.filter((each) => each.retired) ?? [];
  if (retired.length === 0) return null;
  return (
    <Menu label="Retired clusters" face={plural(retired.length, "retired cluster")}>
      <ul className="max-h-80 overflow-auto">
        {retired.map(({ name, since, until }) => (
          <li key={name}>
            <Popover.Close asChild>
              <PageLink to="/history" query={{ cluster: name }} className="menu-item block py-1.5 wrap-anywhere">
                {name}
                <span className="block text-xs text-muted tabular-nums">
                  {formatInstant(since)} to {formatInstant(until)}
                </span>
              </PageLink>
            </Popover.Close>
          </li>
        ))}
      </ul>
    </Menu>
  );
}
