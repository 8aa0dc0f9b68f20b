// The bundled advisories and those declared in the settings, as they apply to one node.
import type { Truth } from "@/lib/core/conditions/condition";
import { formatCondition } from "@/lib/core/conditions/condition";
import type { DeclaredAdvisory } from "@/lib/core/conditions/declared";
import type { NodeFacts } from "@/lib/core/conditions/facts";
import { anyOf, truthOf } from "@/lib/core/conditions/truth";
import type { Advisory } from "@/lib/core/reference/advisories/advisory";
import { nearestFix, worstFirst } from "@/lib/core/reference/advisories/match";
import { ADVISORIES } from "@/lib/core/reference/advisories/table";
import { parseKubernetesVersion } from "@/lib/core/versions/kubernetes";
import { parseRuntimeVersion } from "@/lib/core/versions/runtime";
import { judgedBuildsOf, judgedKubelet, judgedRuntime } from "./exposure";

export type NodeAdvisory = Pick<Advisory, "id" | "rating" | "verified">;

/**
 * Verified advisories first, and then by rating, worst first. If the settings declare a bundled id again, their rating
 * wins.
 */
export function advisoriesOfNode(facts: NodeFacts, declared: readonly DeclaredAdvisory[]): NodeAdvisory[] {
  const bundled = judgedBuildsOf(facts.traits).flatMap(({ advisories }) => advisories);
  const own = declared
    .filter(({ id, affects }) => truthOf(affects, facts) || bundled.some((each) => each.id === id))
    .map(({ id, rating }) => ({ id, rating, verified: true }));
  return [...own, ...bundled.filter(({ id }) => !own.some((each) => each.id === id))].sort(worstFirst);
}

/** The canonical id of an advisory, given its id in any letter case or its GitHub id. Null if it is unknown. */
export function knownAdvisoryId(given: string, declared: readonly DeclaredAdvisory[]): string | null {
  const wanted = given.toLowerCase();
  const isIt = ({ id, url = "" }: { id: string; url?: string }): boolean =>
    id.toLowerCase() === wanted || (wanted.startsWith("ghsa-") && url.toLowerCase().endsWith(`/${wanted}`));
  return (declared.find(isIt) ?? ADVISORIES.find(isIt))?.id ?? null;
}

export function bundledWithId(id: string): Advisory[] {
  return ADVISORIES.filter((advisory) => advisory.id === id);
}

/**
 * Whether an advisory affects a node. Null if the node does not report the version in question, or if the id is
 * unknown.
 */
export function isExposedTo(id: string, facts: NodeFacts, declared: readonly DeclaredAdvisory[]): Truth {
  const truths = [
    ...declared.filter((advisory) => advisory.id === id).map(({ affects }) => truthOf(affects, facts)),
    ...bundledWithId(id).map((advisory) => isBelowBundledFix(advisory, facts)),
  ];
  return truths.length > 0 ? anyOf(truths) : null;
}

function isBelowBundledFix(advisory: Advisory, { traits }: NodeFacts): Truth {
  const { component } = advisory;
  if (component === "kube-apiserver") return false;
  if (traits.virtual) return null;
  const runtime = parseRuntimeVersion(traits.runtime);
  // Docker Engine runs on a containerd whose version it does not report.
  const mayRunIt =
    runtime.name === component || runtime.name === null || (component === "containerd" && runtime.name === "docker");
  if (component !== "kubelet" && !mayRunIt) return false;
  const build =
    component === "kubelet"
      ? judgedKubelet(parseKubernetesVersion(traits.kubelet), traits.windows)
      : judgedRuntime(runtime);
  return build ? build.advisories.includes(advisory) : null;
}

/** One advisory, as a page shows it for one node. */
export interface AdvisoryDetail extends NodeAdvisory {
  readonly url: string | null;
  readonly summary: string;
  /**
   * The nearest version with the fix, such as "containerd 2.1.5". It is on a later branch if the node's own got none.
   */
  readonly fixedIn: string | null;
}

export function advisoryDetailsOf(facts: NodeFacts, declared: readonly DeclaredAdvisory[]): AdvisoryDetail[] {
  const builds = judgedBuildsOf(facts.traits);
  return advisoriesOfNode(facts, declared).map(({ id, rating, verified }) => {
    const own = declared.find((advisory) => advisory.id === id);
    const build = builds.find(({ advisories }) => advisories.some((advisory) => advisory.id === id));
    const bundled = build?.advisories.find((advisory) => advisory.id === id);
    const fix = build && bundled && nearestFix(bundled, build.version);
    return {
      id,
      rating,
      verified,
      url: own?.url ?? bundled?.url ?? null,
      summary: bundled?.summary ?? `It affects ${formatCondition(own?.affects ?? [])}`,
      fixedIn: fix ? `${build.component} ${fix.join(".")}` : null,
    };
  });
}
