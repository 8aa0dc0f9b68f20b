import { type ReactNode, useState } from "react";
import { formatNumber } from "@/lib/core/common/text";

/** The items of a list, of which only the first few are drawn until someone asks for all. */
export function FirstFew<Item>({
  items,
  most,
  children,
}: {
  items: readonly Item[];
  most: number;
  children(item: Item): ReactNode;
}): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const isCut = !showsAll && items.length > most + 1;
  return (
    <>
      {(isCut ? items.slice(0, most) : items).map(children)}
      {isCut && (
        <li className="py-1">
          <button type="button" onClick={() => setShowsAll(true)} className="link">
            Show {formatNumber(items.length - most)} more
          </button>
        </li>
      )}
    </>
  );
}
