import { useState } from "react";
import { unique } from "@/lib/core/common/collections";
import { columnOf, type FixedKey, keysWith } from "@/lib/core/inventory/key-names";

const DEFAULT_COLUMNS: readonly FixedKey[] = keysWith("table").filter((key) => columnOf(key).table === "shown");

/** The columns that can follow the node's name, which is always shown. */
export const TABLE_COLUMNS: readonly FixedKey[] = unique([...DEFAULT_COLUMNS, ...keysWith("table")]);

export function headingOf(key: FixedKey): string {
  const { look, title } = columnOf(key);
  return look === "findings" ? "Findings" : title;
}

const STORED_AS = "skewboard.columns";

/** The choice of columns is kept in the browser, and so stays out of shared links. */
export function useChosenColumns(): [readonly string[], (columns: readonly string[]) => void] {
  const [columns, setColumns] = useState<readonly string[]>(
    () => storage()?.getItem(STORED_AS)?.split(",") ?? DEFAULT_COLUMNS,
  );
  const choose = (next: readonly string[]): void => {
    setColumns(next);
    storage()?.setItem(STORED_AS, next.join(","));
  };
  return [columns, choose];
}

function storage(): Storage | null {
  try {
    return window.localStorage;
  } catch {
    // The page is being rendered on the server, or the browser forbids storage.
    return null;
  }
}
