import { type ReactNode, useState } from "react";
import { formatNumber } from "@/lib/core/common/text";
import { Button } from "./button";

interface FirstFewProps {
  most: number;
  /** Print has every item. That costs as much as drawing them all. */
  printsAll?: boolean;
  children: ReactNode[];
}

/** The items of a list, of which the screen shows only the first few until someone asks for all.  */
export function FirstFew({ most, printsAll, children }: FirstFewProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  // The button would take as much room as one more item.
  const shown = showsAll || children.length === most + 1 ? children.length : most;
  return (
    <>
      {children.slice(0, shown)}
      {children.length > shown && (
        <li>
          <Button look="link" onClick={() => setShowsAll(true)} className="text-xs leading-6">
            Show {formatNumber(children.length - shown)} more
          </Button>
          {printsAll && <ul className="hidden space-y-1.5 print:block">{children.slice(shown)}</ul>}
        </li>
      )}
    </>
  );
}
