// The feature gates of Kubernetes' components. scripts/refresh-feature-gates.ts writes the table.
import type { Minor } from "@/lib/core/versions/kubernetes";
import table from "./feature-gates.json" with { type: "json" };

export interface FeatureGate {
  /** From this minor on, setting the gate logs a warning. */
  readonly deprecated?: Minor;
  /** From `since` on, a component does not start with the other value. */
  readonly locked?: { readonly since: Minor; readonly to: boolean };
  /** From this minor on, a component does not start if the gate is set at all. */
  readonly removed?: Minor;
}

/** Every gate that has existed since `GATES_KNOWN_FROM`, except those of client-go. */
export const FEATURE_GATES: ReadonlyMap<string, FeatureGate> = new Map(Object.entries(table.gates));

export const GATE_SOURCES: readonly string[] = table.sources;

export const GATES_KNOWN_FROM: Minor = table.knownFrom;

/** Up to this minor the table follows each release's source. What it says of later ones has only been announced. */
export const GATES_CONFIRMED_UP_TO: Minor = table.confirmedUpTo;
