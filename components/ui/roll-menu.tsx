import type { ReactNode } from "react";
import { toggled } from "@/components/data/url-state";
import { unique } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import { ALL_POOLS } from "@/lib/core/model/roll";
import { Checkbox } from "./fields";
import { Menu } from "./menu";

interface RollMenuProps {
  pools: readonly string[];
  roll: readonly string[];
  /** Gets a function of the latest choice, so that two quick clicks both count. */
  onChange(update: (roll: string[]) => string[]): void;
}

/** Chooses the pools that are to get a new image or OS. */
export function RollMenu({ pools, roll, onChange }: RollMenuProps): ReactNode {
  const isAll = roll.includes(ALL_POOLS);
  const toggle = (pool: string): void =>
    onChange((latest) => (pool === ALL_POOLS ? (isAll ? [] : [pool]) : toggled(isAll ? pools : latest, pool)));
  return (
    <Menu label="Pools to roll" face={`Roll ${isAll ? "every pool" : listOf(roll, 2) || "pools"}`}>
      <p className="max-w-64 px-2 py-1 text-xs text-muted">
        Each of their nodes is replaced, or gets a new image or OS.
      </p>
      <div className="max-h-72 overflow-y-auto *:px-2 *:hover:bg-raised">
        {unique([ALL_POOLS, ...pools, ...roll]).map((pool) => (
          <Checkbox key={pool} checked={isAll || roll.includes(pool)} onChange={() => toggle(pool)}>
            {pool === ALL_POOLS ? "Every pool" : pool}
          </Checkbox>
        ))}
      </div>
    </Menu>
  );
}
