import { compareTriples } from "@/lib/core/versions/version";
import { seriesOf } from "../triple";
import { BUNDLED_ADDONS, type Catalogue } from "./catalogue";
import type { AddonDefinition, AddonRelease } from "./definition";

/** An add-on of the user's own, or more images and releases for a bundled one of the same name. */
export interface DeclaredAddon {
  readonly name: string;
  readonly title?: string;
  readonly images: readonly string[];
  readonly source?: string;
  readonly releases: readonly AddonRelease[];
}

/**
 * The bundled add-ons merged with those in the settings. The latter come last, so that they win if both list the same
 * image.
 */
export function catalogueWith(declared: readonly DeclaredAddon[]): Catalogue {
  const untouched = BUNDLED_ADDONS.filter(({ name }) => !declared.some((each) => each.name === name));
  return [...untouched, ...declared.map(definitionOf)];
}

function definitionOf({ name, title, images, source, releases }: DeclaredAddon): AddonDefinition {
  const base: AddonDefinition = BUNDLED_ADDONS.find((each) => each.name === name) ?? {
    name,
    title: name,
    images: [],
    source: null,
    asOf: null,
    reviewedThrough: null,
    claim: "supported",
    releases: [],
  };
  const own = releases.map((release): AddonRelease => {
    const same = base.releases.findLast(({ parts }) => seriesOf(parts) === seriesOf(release.parts));
    return { ...release, end: release.end ?? same?.end, kernel: same?.kernel, declared: true };
  });
  // A release from the settings replaces the bundled ones of its series from that patch on.
  const kept = base.releases.filter(
    ({ parts }) => !own.some((each) => seriesOf(each.parts) === seriesOf(parts) && each.parts[2] <= parts[2]),
  );
  return {
    ...base,
    title: title ?? base.title,
    source: source ?? base.source,
    images: [...base.images, ...images],
    releases: [...kept, ...own].sort((a, b) => compareTriples(a.parts, b.parts)),
    followsKubernetes: base.followsKubernetes && own.length === 0,
  };
}
