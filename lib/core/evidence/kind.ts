import * as z from "zod";
import { oncePer } from "@/lib/core/common/collections";
import type { ObjectFields } from "./fields";

/**
 * One kind of evidence. The live read, the file reader, the collect script, the permission named in a gap and the
 * chart's roles are all derived from its definition.
 */
export type EvidenceKind<Item = unknown> = ResourceKind<Item> | EndpointKind<Item> | MetadataKind<Item>;

interface CommonToKinds<Item> {
  /** The kind's name in messages, such as "the pods of every namespace". */
  readonly title: string;
  /** The inventory needs this kind, so it is always read and watched. Other kinds are read when a rule needs them. */
  readonly inInventory?: boolean;
  /**
   * The kind is read only if other evidence shows one of these signs. Otherwise the user is not asked for it either,
   * and rules see it as empty. So a rule that uses the kind in a new way must add a sign for that use.
   */
  readonly onlyIf?: readonly Sign[];
  /** Checks one record in a snapshot. Snapshots outlive releases, so a field that is added needs a default. */
  readonly record: z.ZodType<Item>;
}

/** Something in one kind of evidence which shows that another kind could matter. */
export interface Sign {
  readonly kind: EvidenceKind;
  isIn(items: readonly unknown[]): boolean;
}

/** The sign that some item of `kind` passes the test: `anyOf(PODS, (pod) => pod.claims.length > 0)`. */
export function anyOf<Item>(kind: EvidenceKind<Item>, test: (item: Item) => boolean): Sign {
  return { kind, isIn: oncePer((items: readonly Item[]) => items.some(test)) };
}

/** Objects that the API server lists. */
export interface ResourceKind<Item = unknown, Fields extends ObjectFields = ObjectFields> extends CommonToKinds<Item> {
  readonly kind: string;
  /** "v1" or "group/v1". The first that the server offers is read, and files may hold any version of these groups. */
  readonly apiVersions: readonly [string, ...string[]];
  /** The plural name in paths and permissions. */
  readonly resource: string;
  readonly scope: "cluster" | "all-namespaces" | "kube-system";
  /** A custom resource. If the cluster does not serve it, the list counts as complete and empty. */
  readonly custom?: boolean;
  /** `resource` is a category, as kubectl knows it, and stands for every resource and kind of the group. */
  readonly category?: boolean;
  /** Makes a live read smaller. It must exclude only objects that `keep` would drop anyway. */
  readonly labelSelector?: string;
  /** Only objects of this name are listed, in whichever namespace. The roles grant no others, as they may hold secrets. */
  readonly onlyNamed?: string;
  /** Set for ConfigMaps of kube-system that hold documents. Only these are read, each by its name, and the roles grant no others. */
  readonly documents?: Documents;
  /** Large fields that are never kept, and can be cut from the server's response before it is parsed. */
  readonly bulk?: readonly BulkField[];
  /** The fields that `keep` reads, with their types. All others are dropped. */
  readonly fields: z.ZodType<Fields>;
  /** The plain record of one object, or null for one that is of no interest. */
  keep(object: Fields): Item | null;
}

/** Documents, each under one key of one ConfigMap. */
export interface Documents {
  readonly locations: readonly { readonly name: string; readonly key: string }[];
  /** The fields to read from a YAML document. If absent, the document's whole text is read. */
  readonly fields?: z.ZodType;
}

/** Where to list an add-on's ConfigMap, which may be in any namespace. */
export function configMapsNamed(
  name: string,
): Pick<ResourceKind, "kind" | "apiVersions" | "resource" | "scope" | "onlyNamed"> {
  return { kind: "ConfigMap", apiVersions: ["v1"], resource: "configmaps", scope: "all-namespaces", onlyNamed: name };
}

/** The names of the only objects that are read and granted, or null for a kind that is read whole. */
export function objectNamesOf({ documents, onlyNamed }: ResourceKind): string[] | null {
  return documents?.locations.map(({ name }) => name) ?? (onlyNamed ? [onlyNamed] : null);
}

export function verbOf({ documents }: ResourceKind): "get" | "list" {
  return documents ? "get" : "list";
}

export type BulkField = "images" | "managedFields";

/** Evidence from an endpoint that does not list objects, such as /version or /metrics. */
export interface EndpointKind<Item = unknown> extends CommonToKinds<Item> {
  readonly path: string;
  readonly accept: string;
  /** A larger answer is refused. */
  readonly mostBytes: number;
  /** A shell command that prints what `parse` needs, and fails if that cannot be read. */
  readonly collect: string;
  /** Null if this is not the API server's answer. */
  parse(lines: AsyncIterable<string>): Promise<Item[] | null>;
}

/** The metadata of the objects of several resources. Each is listed only while an old version of it is served. */
export interface MetadataKind<Item = unknown> extends CommonToKinds<Item> {
  /** The name under which the collect script records whether this evidence was read in full. */
  readonly marker: string;
  readonly lists: readonly MetadataList[];
  /** The annotations that `keep` reads, besides the last-applied configuration. */
  readonly annotations: readonly string[];
  keep(kind: string, object: unknown): { item: Item | null; key: string } | { badField: string };
}

export interface MetadataList {
  readonly kind: string;
  readonly resource: string;
  /** The group of its newest version, which the roles grant. */
  readonly group: string;
  /** The versions that are to be removed, oldest first. */
  readonly oldVersions: readonly string[];
  /**
   * The stable version, if there is one. The resource is listed at the newest version served, since a request to an
   * older one would itself count as a use of a deprecated API.
   */
  readonly stableVersion: string | null;
}

/** Infers the type of `keep`'s argument from `fields`, so that it cannot read a field that is dropped. */
export function resourceKind<Item, Fields extends ObjectFields>(kind: ResourceKind<Item, Fields>): ResourceKind<Item> {
  return kind;
}

export function isResourceKind<Item>(kind: EvidenceKind<Item>): kind is ResourceKind<Item> {
  return "resource" in kind;
}

export function isMetadataKind<Item>(kind: EvidenceKind<Item>): kind is MetadataKind<Item> {
  return "lists" in kind;
}

/** "policy" of "policy/v1", and "" of "v1". */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));
}

/** What a permission is about: "pods in kube-system", "poddisruptionbudgets.policy in all namespaces". */
export function grantedResource({ resource, category, apiVersions, scope }: ResourceKind): string {
  const where = { cluster: "", "all-namespaces": " in all namespaces", "kube-system": " in kube-system" };
  return [category ? "*" : resource, groupOf(apiVersions[0])].filter(Boolean).join(".") + where[scope];
}

/** The permission that reading it takes: "list nodes", "get /metrics". */
export function permissionFor(kind: EvidenceKind): string {
  if (isMetadataKind(kind)) return "list the resources that have a version to be removed, as skewboard rbac grants";
  if (!isResourceKind(kind)) return `get ${kind.path}`;
  const names = objectNamesOf(kind);
  return `${verbOf(kind)} ${grantedResource(kind)}${names ? ` (only ${names.join(", ")})` : ""}`;
}

/** A schema is run for each of thousands of objects, which its compiled form does several times as fast. */
const compiled = oncePer((fields: z.ZodType<ObjectFields>) => z.compile(fields));

/**
 * The record of one object from any source, or the path of the first field that is missing or mistyped. `copy` detaches
 * the fields from a larger text. It runs before `keep`, because copying the record would undo the sharing of equal
 * values.
 */
export function recordOf<Item>(
  kind: ResourceKind<Item>,
  object: unknown,
  copy: <Fields>(fields: Fields) => Fields = (fields) => fields,
): { item: Item | null; key: string } | { badField: string } {
  const result = compiled(kind.fields).safeParse(object);
  if (!result.success) return { badField: result.error.issues[0]?.path.join(".") || "content" };
  const inScope = kind.scope !== "kube-system" || result.data.metadata.namespace === "kube-system";
  const fields = inScope ? copy(result.data) : result.data;
  const { namespace, name } = fields.metadata;
  return { item: inScope ? kind.keep(fields) : null, key: `${fields.kind ?? ""}${namespace ?? ""}/${name}` };
}

/** For objects that Skewboard wrote itself, where a bad field is a bug. */
export function recordsOf<Item>(kind: ResourceKind<Item>, objects: readonly unknown[]): Item[] {
  return objects.flatMap((object) => {
    const record = recordOf(kind, object);
    if ("badField" in record) throw new Error(`A ${kind.kind} has a bad ${record.badField}.`);
    return record.item === null ? [] : [record.item];
  });
}
