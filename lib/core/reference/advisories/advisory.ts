import type { Rating } from "@/lib/core/common/rating";
import type { Triple } from "@/lib/core/versions/version";
import { tripleOf } from "../triple";

export type Component = "kubelet" | "kube-apiserver" | "containerd" | "cri-o";

export interface Advisory {
  /** "CVE-2024-10220". */
  readonly id: string;
  readonly component: Component;
  readonly rating: Rating;
  readonly summary: string;
  readonly url: string;
  /** The first fixed patch of each branch that got one, oldest first. */
  readonly fixed: readonly Triple[];
  /**
   * The first affected version, then the first affected patch of any later branch. Empty if every version before the
   * fix is affected.
   */
  readonly from: readonly Triple[];
  readonly windowsOnly: boolean;
  /**
   * The affected range was confirmed in the project's own advisory or release notes, or in the Go vulnerability
   * database.
   */
  readonly verified: boolean;
}

/** An advisory as the tables write it. Versions are separated by spaces. */
interface Row {
  readonly id: string;
  readonly rating: Rating;
  readonly summary: string;
  /** The project's own advisory page. Defaults to the CVE record. */
  readonly url?: string;
  readonly fixed: string;
  readonly from?: string;
  readonly windowsOnly?: boolean;
  readonly unverified?: boolean;
}

export function advisories(component: Component, rows: readonly Row[]): Advisory[] {
  const triples = (versions: string | undefined): Triple[] => versions?.split(" ").map(tripleOf) ?? [];
  return rows.map(({ id, rating, summary, url, fixed, from, windowsOnly = false, unverified = false }) => ({
    id,
    component,
    rating,
    summary,
    url: url ?? `https://www.cve.org/CVERecord?id=${id}`,
    fixed: triples(fixed),
    from: triples(from),
    windowsOnly,
    verified: !unverified,
  }));
}
