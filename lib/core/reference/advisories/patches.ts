// The newest patch of each branch, from endoflife.date (MIT, see NOTICE), the projects' tags and their security
// announcements.
import { isPresent } from "@/lib/core/common/collections";
import { compareTriples, leadingTriple, type Triple } from "@/lib/core/versions/version";
import { seriesOf, tripleOf } from "../triple";
import type { Day, Lifecycle } from "../types";

export type PatchedProduct = "kubernetes" | "containerd" | "cri-o";

/** The day of the newest Kubernetes patches below. */
const PATCHES_AS_OF = "2026-12-16";

const BUNDLED: Record<PatchedProduct, readonly Triple[]> = {
  // The patches of 1.34 to 1.36 were seen only in third parties' reports.
  kubernetes: triples(`
    1.38.0 1.37.4 1.36.7 1.35.11 1.34.13 1.33.13 1.32.13 1.31.14 1.30.14 1.29.15 1.28.15
    1.27.16 1.26.15 1.25.16 1.24.17 1.23.17 1.22.17 1.21.14 1.20.15 1.19.16 1.18.20`),
  containerd: triples("2.4.2 2.3.7 2.2.10 2.1.9 2.0.14 1.7.36 1.6.39 1.5.18 1.4.13"),
  // The patches from 1.34 on were seen only in third parties' reports, and the rest are the tags of August 2026.
  "cri-o": triples("1.36.7 1.35.10 1.34.15 1.33.13 1.32.13 1.31.13 1.30.14 1.29.13 1.28.11 1.27.8"),
};

function triples(versions: string): Triple[] {
  return versions.trim().split(/\s+/).map(tripleOf);
}

/** The newest known patch of a version's branch: the bundled one, or a later one from `skewboard lifecycle update`. */
export function newestPatch(product: PatchedProduct, version: Triple, lifecycle?: Lifecycle): Triple | null {
  const refreshed = lifecycle?.products[product]?.map(({ latest = "" }) => leadingTriple(latest)) ?? [];
  const known = [...BUNDLED[product], ...refreshed.filter(isPresent)];
  const ofBranch = known.filter((patch) => seriesOf(patch) === seriesOf(version));
  return ofBranch.sort(compareTriples).at(-1) ?? null;
}

/** The day as of which the newest patches of Kubernetes are known. */
export function patchesAsOf({ asOf, products }: Lifecycle): Day {
  return products.kubernetes?.some(({ latest }) => latest) && asOf > PATCHES_AS_OF ? asOf : PATCHES_AS_OF;
}
