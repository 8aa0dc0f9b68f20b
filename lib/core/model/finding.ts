import type { Day } from "@/lib/core/reference/types";
import type { Minor } from "@/lib/core/versions/kubernetes";
import type { ClusterNode } from "./node";
import type { Selector } from "./selector";

/** Worst first. `confirm` marks a likely failure that only a person can confirm or rule out. */
export const SEVERITIES = ["blocker", "confirm", "warning", "info"] as const;
export type Severity = (typeof SEVERITIES)[number];

export function compareSeverity(a: Severity, b: Severity): number {
  return SEVERITIES.indexOf(a) - SEVERITIES.indexOf(b);
}

/** Whether a finding of this severity keeps a verdict from being "ready". */
export function isDecisive(severity: Severity): boolean {
  return severity === "blocker" || severity === "confirm";
}

/**
 * One cause of trouble, as a rule states it. Its text must not name or count nodes, because a waiver may split it by
 * node.
 */
export interface NewFinding {
  readonly severity: Severity;
  /** What it is about, such as "shop/checkout-pdb". Waivers match it, so it must be stable. */
  readonly subject: string | null;
  /** Tells apart the causes that one rule can find in one subject. It is part of the id, so it must be stable too. */
  readonly variant?: string;
  /** Replaces the rule's title with a more specific one, such as "OS support ended". */
  readonly title?: string;
  /** What to do, as a phrase: "replace the Amazon Linux 2 pool". Every finding that blocks should have one. */
  readonly action?: string;
  readonly nodes: readonly ClusterNode[];
  /**
   * The objects that it is about, besides its nodes. Name a pod's workload in place of the pod, since pods' names
   * change.
   */
  readonly objects?: readonly ObjectReference[];
  readonly message: string;
  readonly fix: string;
  /** Rewrites the text for a subset of `objects`, as when a waiver covers the rest. Rules build it with `naming`. */
  readonly textFor?: (objects: readonly ObjectReference[]) => FindingText;
  /** The ids of the advisories that it reports. */
  readonly advisories?: readonly string[];
  readonly blocks?: "control-plane" | "nodes";
  /** The first minor at which the problem occurs. */
  readonly at?: Minor;
  /** The plan's own upgrade steps clear it. */
  readonly resolvedByPlan?: boolean;
  /** Shell lines for the plan's fix step. */
  readonly commands?: readonly string[];
  /**
   * If a webhook denies an eviction with a message that contains this text, the denial is temporary, and the plan's
   * drain retries.
   */
  readonly temporaryDenial?: string;
  /** Only a waiver that names its subject covers it, so that a waiver written for a milder case does not hide it. */
  readonly waivedOnlyBySubject?: boolean;
  /** The add-on upgrades that would clear this finding. They become steps of the plan. */
  readonly addonUpgrades?: readonly AddonUpgrade[];
  /** Replaces the rule's source URL with a more specific one. */
  readonly source?: string;
}

/** The fields of a finding that depend on which objects it is about. */
export type FindingText = Required<Pick<NewFinding, "objects" | "message">> &
  Partial<Pick<NewFinding, "fix" | "action" | "commands">>;

export interface ObjectReference {
  readonly kind: string;
  readonly namespace: string | null;
  readonly name: string;
}

/** The kind of a reference whose name is a place in a file, such as "app.yaml:12". */
export const MANIFEST_KIND = "Manifest";

export function objectKey({ kind, namespace, name }: ObjectReference): string {
  return `${kind}/${namespace ?? ""}/${name}`;
}

export function distinctObjects(objects: readonly ObjectReference[]): ObjectReference[] {
  return [...new Map(objects.map((object) => [objectKey(object), object])).values()];
}

export function referenceTo(kind: string, { namespace, name }: { namespace?: string; name: string }): ObjectReference {
  return { kind, namespace: namespace ?? null, name };
}

/** The Service that a webhook or an APIService names as "namespace/name". */
export function serviceReference(service: string): ObjectReference {
  const [namespace = "", name = ""] = service.split("/");
  return { kind: "Service", namespace, name };
}

export interface AddonUpgrade {
  readonly addon: string;
  /** The release to move to, or null if none is known. */
  readonly release: string | null;
  readonly title: string;
  /** The add-on is upgraded just before or just after the control plane's step to `hop`. */
  readonly when: "before" | "after";
  readonly hop: Minor;
}

export interface Finding extends NewFinding {
  readonly title: string;
  /** Stays the same from run to run, as long as the cause does. */
  readonly id: string;
  readonly rule: string;
  readonly source: string;
  /** The waiver that covers it, if any. A waived finding does not count towards the verdict. */
  readonly waiver: Waiver | null;
}

export interface Waiver {
  readonly rule: string;
  readonly cluster?: string;
  /** Set if `cluster` matches no known cluster, or several. It is a clause that says which, for a notice. */
  readonly misaddressed?: string;
  /** In `subject` and `namespace`, `*` stands for any text. */
  readonly subject?: string;
  readonly namespace?: string;
  readonly selector?: Selector;
  readonly reason: string;
  /** The last day on which the waiver applies. */
  readonly until?: Day;
}

/** What to do about a finding, as a short phrase for headlines and step titles. */
export function actionOf({ action, title, subject }: Finding): string {
  return action ?? `resolve "${title}"${subject ? ` for ${subject}` : ""}`;
}
