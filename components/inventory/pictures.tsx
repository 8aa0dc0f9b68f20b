import clsx from "clsx";
import { memo, type ReactNode, useDeferredValue, useState } from "react";
import { Segmented } from "@/components/ui/fields";
import { Panel } from "@/components/ui/panel";
import type { InventorySummary } from "@/lib/server/screens/inventory-summary";
import { KubeletChart } from "./kubelet-chart";
import { MatrixChart, MatrixLegend } from "./matrix";
import { SpreadPanel } from "./spread-chart";

/** This many rows of the matrix are as tall as the chart beside them. */
const USUAL_ROWS = 5;

interface PicturesProps {
  summary: InventorySummary;
  outdated: boolean;
}

/**
 * The charts are the slowest part to draw, so they render after the rows. On the first render that is done only if
 * their height is known, so that no row moves.
 */
export function Pictures({ summary, outdated }: PicturesProps): ReactNode {
  const shown = useDeferredValue(summary, hasUsualHeight(summary) ? null : summary);
  return shown ? <PictureRow summary={shown} outdated={outdated} /> : <div className="h-47.5" />;
}

/**
 * True if the charts stand side by side, as they do from Tailwind's `lg`, and the matrix is no taller than they are.
 */
function hasUsualHeight({ kubeletChart, matrix }: InventorySummary): boolean {
  return matchMedia("(width >= 64rem)").matches && (kubeletChart !== null || matrix.rows.length <= USUAL_ROWS);
}

/** One row of pictures, so that the table starts on the first screenful. */
const PictureRow = memo(function PictureRow({ summary, outdated }: PicturesProps): ReactNode {
  const { kubeletChart, matrix, spreads } = summary;
  const [shown, setShown] = useState("all");
  const tabs = (
    <Segmented
      label="Pools"
      options={{ all: "All pools", each: "Each pool" }}
      value={shown}
      onChange={setShown}
      className="h-6 p-0 text-xs"
    />
  );
  return (
    <div
      className={clsx(
        // On a narrow screen the stacked charts would fill the first screenful, so they go after the table.
        "grid grid-cols-1 items-start gap-3.5 max-lg:order-last lg:grid-cols-[3fr_2fr]",
        outdated && "opacity-30 transition-opacity delay-400",
      )}
    >
      <Panel title="Nodes by kubelet minor" compact aside={kubeletChart ? tabs : <MatrixLegend />}>
        {kubeletChart && shown === "all" ? <KubeletChart chart={kubeletChart} /> : <MatrixChart matrix={matrix} />}
      </Panel>
      <SpreadPanel spreads={spreads} />
    </div>
  );
});
