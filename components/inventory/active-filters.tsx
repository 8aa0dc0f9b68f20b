import { X } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { useFleet } from "@/components/data/fleet";
import { type UrlChanges, useUrl } from "@/components/data/url-state";
import { groupBy } from "@/lib/core/common/collections";
import { plural } from "@/lib/core/common/text";
import { type Condition, formatComparison, formatCondition } from "@/lib/core/conditions/condition";
import { parseCondition } from "@/lib/core/conditions/parse";
import { columnOf, type Key } from "@/lib/core/inventory/key-names";
import type { InventorySummary } from "@/lib/server/screens/inventory-summary";
import { focusResult, useChangeView } from "./view";
import { cleared, filtersOf, UNFOLD } from "./view-url";

const MOST_NAMED_VALUES = 3;

/** A chip for each filter, which takes it off. */
export function ActiveFilters({ ruleTitles }: Pick<InventorySummary, "ruleTitles">): ReactNode {
  const url = useUrl();
  const { labelOf } = useFleet();
  const nameOf = (key: Key, value: string): string =>
    (key === "rule" && new Map(ruleTitles).get(value)) || value || (columnOf(key).none ?? "(none)");
  const chipOf = (name: string, text: (value: string) => string): [string, string][] =>
    url.getAll(name).map((value) => [name, text(value)]);

  const chips = [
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
  const where = url.get("where");
  if (chips.length === 0 && where === null) return null;
  return (
    <>
      {where !== null && <ConditionChips where={where} />}
      {chips.map(([name, text]) => (
        <Chip key={name} text={text} removal={{ [name]: null }} />
      ))}
      <ClearButton>Clear all</ClearButton>
    </>
  );
}

function conditionIn(where: string): Condition | null {
  try {
    return parseCondition(where);
  } catch {
    // The condition cannot be parsed. The server's answer explains why, so nothing is reported here.
    return null;
  }
}

/** A chip for each comparison, and between them a button that swaps "and" and "or". */
function ConditionChips({ where }: { where: string }): ReactNode {
  const change = useChangeView();
  const condition = conditionIn(where);
  if (!condition) return <Chip text={where} removal={{ where: null, uncompared: null }} />;
  const parts = condition.flatMap((all) =>
    all.map((comparison, index) => ({ comparison, join: index === 0 ? "or" : "and" })),
  );
  const swapped = (chosen: (typeof parts)[number]): string =>
    parts
      .flatMap((part) => [part === chosen ? otherJoin(part.join) : part.join, formatComparison(part.comparison)])
      .slice(1)
      .join(" ");

  return parts.map((part, position) => {
    const { comparison, join } = part;
    const rest = condition.map((all) => all.filter((each) => each !== comparison)).filter((all) => all.length > 0);
    const key = `${position} ${formatComparison(comparison)}`;
    return (
      <Fragment key={key}>
        {position > 0 && (
          <button
            type="button"
            title={`Change to "${otherJoin(join)}"`}
            onClick={() => change({ where: swapped(part), ...UNFOLD })}
            className="h-6 rounded border border-edge px-1.5 font-medium hover:bg-raised"
          >
            {join}
          </button>
        )}
        <Chip
          text={formatComparison(comparison, " ")}
          removal={{ where: formatCondition(rest) || null, uncompared: null }}
        />
      </Fragment>
    );
  });
}

function otherJoin(join: string): string {
  return join === "and" ? "or" : "and";
}

function Chip({ text, removal }: { text: string; removal: UrlChanges }): ReactNode {
  const change = useChangeView();
  return (
    <button
      type="button"
      aria-label={`Remove the filter ${text}`}
      onClick={() => {
        change({ ...removal, ...UNFOLD });
        focusResult();
      }}
      className="flex h-6 max-w-full items-center gap-1 rounded-full bg-accent/12 pr-1.5 pl-2.5 hover:bg-accent/20"
    >
      <span className="truncate">{text}</span>
      <X size={12} aria-hidden className="shrink-0" />
    </button>
  );
}

export function ClearButton({ children }: { children: string }): ReactNode {
  const url = useUrl();
  const change = useChangeView();
  const clear = (): void => {
    change(cleared(url));
    focusResult();
  };
  return (
    <button type="button" onClick={clear} className="link h-6 px-1">
      {children}
    </button>
  );
}
