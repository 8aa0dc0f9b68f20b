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
  /** Where the control plane, and then every node, is to go. Null for the inventory, which judges today alone. */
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

/** A rule sees no capture. It reaches evidence through `read`, so that it cannot overlook what is missing. */
export interface RuleContext<Needs extends KindName = never> extends Omit<Situation, "capture"> {
  /** When the evidence was read. */
  readonly now: string;
  /** Reading a kind that is not complete gives the rule a gap. What it finds in the items still counts. */
  read<Name extends Needs>(name: Name): Evidence<ItemOf<Name>>;
  /**
   * Whether all of a kind was read, without giving the rule a gap. Use it for evidence that helps if it is there, but
   * is not needed.
   */
  has(name: Needs): boolean;
  readonly manifests: readonly Manifest[];
}

/** What a rule could not check, why, and what would settle it. */
export interface Gap {
  readonly cause: "failed" | "no-input" | "skipped" | "not-applicable";
  readonly reason: string;
  /** The evidence whose lack is the reason, if that is the reason. */
  readonly missing?: readonly MissingKind[];
  /** Set when only these nodes could not be judged, so that a waiver on them settles it. */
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

/** A rule may find something on some nodes and be unable to judge others. With neither, it passed. */
export interface Outcome {
  readonly findings: readonly NewFinding[];
  readonly gap?: Gap;
}

export interface Rule<Needs extends KindName = KindName> {
  readonly id: string;
  /** What it finds, in a few of an operator's words: "Budget blocks a drain". */
  readonly title: string;
  /** One sentence on what it finds. The docs repeat it word for word. */
  readonly summary: string;
  readonly source: string;
  /** The evidence that it reads, besides the nodes and the control plane's version. */
  readonly needs: readonly Needs[];
  /** Every severity that it can give. */
  readonly severities: readonly Severity[];
  /** It also flags nodes in the inventory, and so runs on every change: keep it quick. */
  readonly flagsNodes: boolean;
  check(context: RuleContext<Needs>): Outcome;
}

/** It can block or ask for a confirmation, so the verdict is unknown if it cannot run. */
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
