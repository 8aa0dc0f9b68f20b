/** A calendar day in UTC, "2026-12-25". Days compare as text. */
export type Day = string;

export interface Release {
  /** As endoflife.date names it: "1.33", "22.04". */
  readonly cycle: string;
  readonly released: Day | null;
  /** The last day of standard support; null when none is known. */
  readonly end: Day | null;
  readonly extendedEnd: Day | null;
  /** Its newest patch, "1.33.13", if `skewboard lifecycle update` has downloaded it. */
  readonly latest?: string;
  /** The bundled dates correct a mistake of endoflife.date, so an update leaves them alone. */
  readonly corrected?: boolean;
}

/** Release and support dates, by endoflife.date's product slug. */
export interface Lifecycle {
  /** The day on which the dates were taken from their sources. */
  readonly asOf: Day;
  readonly products: Readonly<Record<string, readonly Release[]>>;
}
