// The standards and advisories that users declare in the settings file. Both are written as conditions.
import type { Rating } from "@/lib/core/common/rating";
import type { Severity } from "@/lib/core/model/finding";
import type { Selector } from "@/lib/core/model/selector";
import type { Day } from "@/lib/core/reference/types";
import type { Condition } from "./condition";

export interface Standard {
  readonly name: string;
  /** A node that matches this condition breaks the standard. */
  readonly forbid: Condition;
  /** The standard applies only to nodes whose labels match. */
  readonly selector: Selector;
  /** The standard applies only to clusters that have all these tags. */
  readonly tags: Readonly<Record<string, string>>;
  readonly severity: Severity;
}

export interface DeclaredAdvisory {
  readonly id: string;
  readonly rating: Rating;
  readonly published: Day;
  readonly affects: Condition;
  readonly url?: string;
}

/** How many days a node may stay exposed to an advisory of each rating. A rating that is left out has no deadline. */
export type PatchWindows = Readonly<Partial<Record<Rating, number>>>;
