// The pinned answers that were wrong and are corrected on purpose. CHANGELOG.md has the upgrade step for each.
import type { ChangedFact } from "./pin";

export interface Correction {
  readonly releases: readonly string[];
  readonly reason: string;
  readonly changes: readonly ChangedFact[];
}

export const CORRECTIONS: readonly Correction[] = [];
