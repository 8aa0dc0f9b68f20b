import clsx from "clsx";
import { memo, type ReactNode, useDeferredValue } from "react";
import { Panel } from "@/components/ui/panel";
import type { InventorySummary } from "@/lib/server/screens/inventory-summary";
import { KubeletChart } from "./kubelet-chart";
import { FIRST_ROWS, MatrixPanel } from "./matrix";
import { SpreadPanel } from "./spread-chart";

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
 * True if the charts stand side by side, as they do from Tailwind's `xl`, and the matrix is no taller than they are.
 */
function hasUsualHeight({ kubeletChart, matrix }: InventorySummary): boolean {
  return matchMedia("(width >= 80rem)").matches && (kubeletChart !== null || matrix.rows.length <= FIRST_ROWS);
}

/** One row of pictures, so that the table starts on the first screenful. */
const PictureRow = memo(function PictureRow({
  summary: { kubeletChart, matrix, spreads },
  outdated,
}: PicturesProps): ReactNode {
  return (
    <div
      className={clsx(
        // On a phone they would fill the first screen, so there they follow the table.
        "grid grid-cols-1 items-start gap-3.5 max-md:order-last",
        kubeletChart ? "md:grid-cols-2 xl:grid-cols-[3fr_4fr_4fr]" : "lg:grid-cols-[7fr_4fr]",
        outdated && "opacity-30 transition-opacity delay-400",
      )}
    >
      {kubeletChart && (
        <Panel title="Nodes by kubelet minor" compact>
          <KubeletChart chart={kubeletChart} />
        </Panel>
      )}
      <MatrixPanel matrix={matrix} ofPools={kubeletChart !== null} />
      <SpreadPanel spreads={spreads} className={clsx(kubeletChart && "md:max-xl:col-span-2")} />
    </div>
  );
});
