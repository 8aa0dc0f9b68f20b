import type { ReactNode } from "react";
import { useFleet } from "@/components/data/fleet";
import { useUrl } from "@/components/data/url-state";
import { Chip } from "@/components/ui/button";
import { groupBy } from "@/lib/core/common/collections";
import { plural } from "@/lib/core/common/text";
import { columnOf, type Key } from "@/lib/core/inventory/key-names";
import type { InventorySummary } from "@/lib/server/screens/inventory-summary";
import { focusResult, useChangeView, ViewLink } from "./view";
import { cleared, filtersOf, UNFOLD } from "./view-url";

const MOST_NAMED_VALUES = 3;

/** A chip for each filter, which takes it off. */
export function ActiveFilters({ ruleTitles }: Pick<InventorySummary, "ruleTitles">): ReactNode {
  const url = useUrl();
  const { labelOf } = useFleet();
  const change = useChangeView();
  const nameOf = (key: Key, value: string): string =>
    (key === "rule" && new Map(ruleTitles).get(value)) || value || (columnOf(key).none ?? "(none)");
  const chipOf = (name: string, text: (value: string) => string): [string, string][] =>
    url.getAll(name).map((value) => [name, text(value)]);

  const chips = [
    ...chipOf("where", (condition) => condition),
    ...chipOf("inCluster", (name) => `Cluster: ${labelOf(name)}`),
    ...chipOf("finding", (reference) => `Finding: ${reference.split("/").slice(2).join("/")}`),
    ...[...groupBy(filtersOf(url), ([key]) => key)].map(([key, pairs]): [string, string] => {
      const names = pairs.map(([, value]) => nameOf(key, value));
      const values = names.length > MOST_NAMED_VALUES ? plural(names.length, "value") : names.join(" or ");
      return [key, `${columnOf(key).title}: ${values}`];
    }),
    ...chipOf("selector", (selector) => `Labels: ${selector}`),
    ...chipOf("uncompared", () => "Could not be compared"),
  ];
  const remove = (name: string): void => {
    // Without its condition, "could not be compared" means nothing.
    change({ [name]: null, ...(name === "where" && { uncompared: null }), ...UNFOLD });
    focusResult();
  };
  if (chips.length === 0) return null;
  return (
    <>
      {chips.map(([name, text]) => (
        <Chip key={name} text={text} onRemove={() => remove(name)} />
      ))}
      <ClearLink>Clear all</ClearLink>
    </>
  );
}

export function ClearLink({ children }: { children: string }): ReactNode {
  return (
    <ViewLink changes={cleared(useUrl())} onClick={focusResult} className="link px-1 leading-6">
      {children}
    </ViewLink>
  );
}
