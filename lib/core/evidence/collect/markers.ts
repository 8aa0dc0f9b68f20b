// kubectl prints the same empty list for "none" as for "forbidden", so the collect script says how each read ended.
import type { EvidenceKind } from "../kind";
import { groupOf, isMetadataKind, isResourceKind } from "../kind";

export const MARKER_PREFIX = "# skewboard: ";
/** Follows the name of a list that was read in that namespace only. */
export const IN_KUBE_SYSTEM = "in kube-system";

/** The word by which a marker names a kind. kubectl knows a resource by it too. */
export function markerOf(kind: EvidenceKind): string {
  if (isMetadataKind(kind)) return kind.marker;
  if (!isResourceKind(kind)) return kind.path.slice(1);
  // Several add-ons have a resource called nodepools.
  return kind.custom ? `${kind.resource}.${groupOf(kind.apiVersions[0])}` : kind.resource;
}
