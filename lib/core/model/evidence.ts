/**
 * What a person can do to supply evidence: grant a permission, collect it in a file, or confirm that a file's lists are
 * complete.
 */
export const REMEDIES = ["grant", "collect", "grant-and-collect", "vouch"] as const;
export type Remedy = (typeof REMEDIES)[number];

/** Why some evidence is incomplete. `reason` also names what would supply it: a permission, a file or a flag. */
export interface Lack {
  readonly cause: "failed" | "no-input";
  readonly reason: string;
  /** Absent if the reason alone says what to do. */
  readonly remedy?: Remedy;
}

/**
 * What was read of one kind, and whether that is all of it. "There are none" must never be confused with
 * "we could not look", so only complete evidence can prove that something is absent.
 */
export type Evidence<Item> =
  | (ReadItems<Item> & { readonly state: "complete" })
  | (ReadItems<Item> & Lack & { readonly state: "partial" | "missing" });

interface ReadItems<Item> {
  readonly items: readonly Item[];
  /**
   * Signs that a file lacks some nodes. Set only on the evidence of nodes, which still counts as complete, but the user
   * must confirm each doubt.
   */
  readonly doubts?: readonly Doubt[];
}

export const DOUBT_SIGNS = ["kubectl error", "skipped row", "repeated name", "absent nodes"] as const;

/** A sign that some nodes are missing. */
export interface Doubt {
  readonly sign: (typeof DOUBT_SIGNS)[number];
  /** What was seen, and where. */
  readonly message: string;
}

export function complete<Item>(items: readonly Item[], doubts: readonly Doubt[] = []): Evidence<Item> {
  return doubts.length > 0 ? { state: "complete", items, doubts } : { state: "complete", items };
}

/** Evidence from files that may not hold every object of the kind. With no items it counts as missing. */
export function partial<Item>(items: readonly Item[], reason: string, remedy?: Remedy): Evidence<Item> {
  return {
    state: items.length > 0 ? "partial" : "missing",
    items,
    cause: "no-input",
    reason,
    ...(remedy && { remedy }),
  };
}

export function missing(cause: Lack["cause"], reason: string, remedy?: Remedy): Evidence<never> {
  return { state: "missing", items: [], cause, reason, ...(remedy && { remedy }) };
}

const NEEDS_PERMISSION = "Needs permission to ";

export function forbidden(permission: string): Evidence<never> {
  return missing("failed", `${NEEDS_PERMISSION}${permission}.`, "grant");
}

/** True if the user's role or files leave the evidence out. False if a read of it failed. */
export function isWithheld({ cause, reason }: Lack): boolean {
  return cause === "no-input" || reason.startsWith(NEEDS_PERMISSION);
}

/** Null for complete evidence. */
export function lackOf(evidence: Evidence<unknown>): Lack | null {
  return evidence.state === "complete" ? null : { cause: evidence.cause, reason: evidence.reason };
}
