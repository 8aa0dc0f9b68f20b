import { oncePer } from "@/lib/core/common/collections";
import { interned } from "@/lib/core/common/interned";
import { leadingTriple, type Triple } from "@/lib/core/versions/version";
import type { Catalogue } from "./catalogue";
import type { AddonDefinition } from "./definition";

/** What an image says about the add-on in it. */
export interface AddonImage {
  readonly definition: AddonDefinition;
  /** "1.18.3", with as many numbers as the tag has. Null for `latest`, and for a digest alone. */
  readonly version: string | null;
  readonly parts: Triple | null;
  /** The provider or distribution that built it, where that is not the add-on's makers. */
  readonly builder: Builder | null;
}

export interface Builder {
  readonly title: string;
  readonly pattern: RegExp;
  /** Whether the builder also upgrades the add-on in the cluster. */
  readonly upgrades: boolean;
  /** The builder manages its images only in these namespaces. Elsewhere, users install the same images themselves. */
  readonly onlyIn?: readonly string[];
}

const BUILDERS: readonly Builder[] = [
  { title: "GKE", pattern: /(^|\/)(gke\.gcr\.io|gke-release)\/|:[^/]*-gke\.\d/, upgrades: true },
  { title: "AKS", pattern: /(^|\/)mcr\.microsoft\.com\//, upgrades: true },
  // An EKS add-on stays at its version until someone updates it.
  { title: "EKS", pattern: /:[^/]*-eksbuild\.\d|(^|\/)eks\/cilium\//, upgrades: false },
  // Rancher's charts, which people install and upgrade themselves, use the same images as k3s and RKE2.
  { title: "Rancher", pattern: /(^|\/)rancher\/[^/]+$/, upgrades: true, onlyIn: ["kube-system", "calico-system"] },
];

/** Returns a function that finds which of the catalogue's add-ons an image holds. Results are cached by image. */
export const recogniserOf = oncePer((catalogue: Catalogue): ((image: string) => AddonImage | null) => {
  const bySuffix = new Map(catalogue.flatMap(spellingsOf));
  return interned((image) => {
    const [reference = ""] = image.trim().split("@");
    const [, repository = reference, tag = ""] = /^(.*):([^/:]*)$/.exec(reference) ?? [];
    const definition = suffixesOf(repository)
      .map((suffix) => bySuffix.get(suffix))
      .find(Boolean);
    if (!definition) return null;
    const [, version = null] = /^v?(\d+\.\d+(?:\.\d+)?)/.exec(rewritten(tag, definition)) ?? [];
    const parts = version === null ? null : leadingTriple(version);
    const builder = BUILDERS.find(({ pattern }) => pattern.test(reference)) ?? null;
    return { definition, version: parts && version, parts, builder };
  });
});

/**
 * Every name under which an add-on's images may appear. A flat mirror turns "cilium/cilium" into "cilium-cilium", and
 * Rancher's mirror also prefixes "mirrored-".
 */
function spellingsOf(definition: AddonDefinition): [string, AddonDefinition][] {
  const flat = definition.images.map((image) => image.replaceAll("/", "-"));
  const withoutRanges: AddonDefinition = { ...definition, releases: [] };
  return [
    ...[...definition.images, ...flat, ...flat.map((name) => `mirrored-${name}`)].map(
      (name): [string, AddonDefinition] => [name, definition],
    ),
    ...(definition.otherNumbering ?? []).map((name): [string, AddonDefinition] => [name, withoutRanges]),
  ];
}

/** The most path segments of an image's name that are compared. */
export const MOST_SEGMENTS = 6;

/** "a/b/c", "b/c" and "c": the longest first, since it is the most specific. */
function suffixesOf(repository: string): string[] {
  const segments = repository.split("/").slice(-MOST_SEGMENTS);
  return segments.map((_, start) => segments.slice(start).join("/"));
}

function rewritten(tag: string, { versionInTag }: AddonDefinition): string {
  if (!versionInTag) return tag;
  return versionInTag.pattern.test(tag) ? tag.replace(versionInTag.pattern, versionInTag.replacement) : "";
}
