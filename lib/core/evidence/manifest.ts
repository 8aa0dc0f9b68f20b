import { unique } from "@/lib/core/common/collections";
import { removalOf } from "@/lib/core/reference/removed-apis";
import { RETIRED_VOLUME_TYPES } from "@/lib/core/reference/volume-types";

/** An object that is yet to be applied, and that some release refuses. Only these fields of it are kept. */
export interface Manifest {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace: string | null;
  readonly name: string | null;
  /** "PATH:LINE". */
  readonly place: string;
  /** The volume types in its pod template that newer kubelets no longer mount. */
  readonly retiredVolumes: readonly string[];
}

/** What one path or upload held. */
export interface ManifestReading {
  /** Only the manifests that some Kubernetes release refuses. */
  readonly manifests: readonly Manifest[];
  /** What was read and what was skipped, as a sentence. */
  readonly summary: string;
}

/** Null if no release refuses the object. It accepts any value, since no API server has validated a manifest. */
export function manifestOf(object: unknown, place: string): Manifest | null {
  const apiVersion = textAt(object, "apiVersion");
  const kind = textAt(object, "kind");
  if (apiVersion === null || kind === null) return null;
  const volumes = POD_SPECS.flatMap((path) => valueAt(object, ...path, "volumes"));
  const retiredVolumes = unique(RETIRED_VOLUME_TYPES.map(({ type }) => type)).filter((type) =>
    volumes.some((volume) => valueAt(volume, type)),
  );
  if (!removalOf(apiVersion, kind) && retiredVolumes.length === 0) return null;
  const namespace = textAt(object, "metadata", "namespace");
  // The strings are slices of the file's text. Copying them lets that text be freed.
  return structuredClone({
    apiVersion,
    kind,
    namespace,
    name: textAt(object, "metadata", "name"),
    place,
    retiredVolumes,
  });
}

/** Where a Pod, a workload, a CronJob and a PodTemplate keep a pod's spec. */
const POD_SPECS = [
  ["spec"],
  ["spec", "template", "spec"],
  ["spec", "jobTemplate", "spec", "template", "spec"],
  ["template", "spec"],
];

function valueAt(root: unknown, ...path: readonly string[]): unknown {
  return path.reduce(
    (value, key) => (typeof value === "object" && value !== null ? Reflect.get(value, key) : undefined),
    root,
  );
}

function textAt(root: unknown, ...path: readonly string[]): string | null {
  const value = valueAt(root, ...path);
  return typeof value === "string" && value !== "" ? value : null;
}
