import type { DeclaredAdvisory, Standard } from "@/lib/core/conditions/declared";
import type { Capture } from "@/lib/core/evidence/capture";
import type { Manifest } from "@/lib/core/evidence/manifest";
import type { ItemOf, KindName } from "@/lib/core/evidence/registry";
import type { Cluster } from "@/lib/core/model/cluster";
import type { Evidence, Remedy } from "@/lib/core/model/evidence";
import type { NewFinding, Severity } from "@/lib/core/model/finding";
import { isDecisive } from "@/lib/core/model/finding";
import type { Move } from "@/lib/core/model/move";
import type { ClusterNode } from "@/lib/core/model/node";
import type { Catalogue } from "@/lib/core/reference/addons/catalogue";
import type { Day, Lifecycle } from "@/lib/core/reference/types";
import type { Minor } from "@/lib/core/versions/kubernetes";

/** What a rule judges. */
export interface Situation {
  readonly capture: Capture;
  readonly cluster: Cluster;
  /**
   * The minor to upgrade the control plane and the nodes to. Null for the inventory, which judges only today's state.
   */
  readonly target: Minor | null;
  /** The plan's changes of version, in order. */
  readonly moves: readonly Move[];
  /** The nodes that the plan drains, by name. */
  readonly drained: ReadonlyMap<string, ClusterNode>;
  readonly lifecycle: Lifecycle;
  /** The settings say that this cluster is on extended support. */
  readonly extendedSupport?: boolean;
  readonly addons: Catalogue;
  /** The standards that hold for this cluster, and the advisories that the settings declare. */
  readonly standards: readonly Standard[];
  readonly advisories: readonly DeclaredAdvisory[];
  readonly today: Day;
  /** Passed in, so that a command which judges no upgrade does not load a CEL library. */
  readonly evaluateCel?: EvaluateCel;
}

/** Null if the expression cannot be evaluated with these variables. */
export type EvaluateCel = (expression: string, variables: Readonly<Record<string, unknown>>) => boolean | null;

/** A rule gets evidence through `read`, not from the capture, so that missing evidence always gives it a gap. */
export interface RuleContext<Needs extends KindName = never> extends Omit<Situation, "capture"> {
  /** When the evidence was read. */
  readonly now: string;
  /** Reading incomplete evidence gives the rule a gap. Findings from the items that were read still count. */
  read<Name extends Needs>(name: Name): Evidence<ItemOf<Name>>;
  /**
   * Whether all of a kind was read, without giving the rule a gap. Use it for evidence that helps if it is there, but
   * is not needed.
   */
  has(name: Needs): boolean;
  readonly manifests: readonly Manifest[];
}

/** What a rule could not check, why, and what would let it. */
export interface Gap {
  readonly cause: "failed" | "no-input" | "skipped" | "not-applicable";
  readonly reason: string;
  /** The kinds of evidence that are missing, if that is the cause. */
  readonly missing?: readonly MissingKind[];
  /** Set when only these nodes could not be judged, so that a waiver for them closes the gap. */
  readonly nodes?: readonly ClusterNode[];
  /** The rule can block, but the part of it that did not run could only have warned. */
  readonly couldOnlyWarn?: boolean;
}

export interface MissingKind {
  readonly kind: KindName;
  readonly title: string;
  readonly permission: string;
  readonly remedy: Remedy | null;
  readonly reason: string;
}

/** A rule can have both findings and a gap. If it has neither, it passed. */
export interface Outcome {
  readonly findings: readonly NewFinding[];
  readonly gap?: Gap;
}

export interface Rule<Needs extends KindName = KindName> {
  readonly id: string;
  /** What the rule finds, in a few words: "Budget blocks a drain". */
  readonly title: string;
  /** One sentence on what it finds. The docs repeat it word for word. */
  readonly summary: string;
  readonly source: string;
  /** The evidence that it reads, besides the nodes and the control plane's version. */
  readonly needs: readonly Needs[];
  /** Every severity that it can give. */
  readonly severities: readonly Severity[];
  /** True if the rule also flags nodes in the inventory. It then runs on every change, so it must be quick. */
  readonly flagsNodes: boolean;
  check(context: RuleContext<Needs>): Outcome;
}

/** True if the rule can give a blocker or a confirm. If such a rule cannot run, the verdict is unknown. */
export function isDecisiveRule({ severities }: Rule): boolean {
  return severities.some(isDecisive);
}

export function needsOnlyNodes({ needs }: Rule): boolean {
  return needs.length === 0;
}

export function unchecked(gap: Gap): Outcome {
  return { findings: [], gap };
}

export function notApplicable(reason: string): Outcome {
  return unchecked({ cause: "not-applicable", reason });
}
