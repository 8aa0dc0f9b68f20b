// kubectl prints the same empty list for "none" as for "forbidden", so the collect script says how each read ended.
import type { EvidenceKind } from "../kind";
import { groupOf, isMetadataKind, isResourceKind } from "../kind";

export const MARKER_PREFIX = "# skewboard: ";
/** Appended to a marker when the list was read only in kube-system. */
export const IN_KUBE_SYSTEM = "in kube-system";

/** The name of a kind in the script's markers. For a resource, it is also the name passed to kubectl get. */
export function markerOf(kind: EvidenceKind): string {
  if (isMetadataKind(kind)) return kind.marker;
  if (!isResourceKind(kind)) return kind.path.slice(1);
  // A custom resource's name includes its group, since several add-ons have a resource called nodepools.
  return kind.custom && !kind.category ? `${kind.resource}.${groupOf(kind.apiVersions[0])}` : kind.resource;
}
