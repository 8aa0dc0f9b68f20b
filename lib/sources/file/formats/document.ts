import type { Problem } from "@/lib/core/common/problem";
import { objectNamesOf, type ResourceKind } from "@/lib/core/evidence/kind";
import type { KindName } from "@/lib/core/evidence/registry";
import { removalOf } from "@/lib/core/reference/removed-apis";
import type { Contents } from "../contents";
import { cutOff, malformed, type Place, refusal, USE_MANIFESTS, WHAT_TO_BRING } from "../refusals";
import { readApiUse } from "./api-use";
import type { Excerpt } from "./excerpt";
import { type Fields, keepObject, kindsOfObject } from "./objects";
import { SnapshotReader } from "./snapshot";
import { readClusterVersion, readVersionDocument } from "./version";

/** The kind and apiVersion of the items of a typed list, such as a NodeList. The items do not repeat them. */
interface ItemType {
  readonly kind?: string;
  readonly apiVersion?: unknown;
  /** The text of the list without its items. */
  readonly list?: Excerpt;
}

/** Finds the Kubernetes objects in one JSON or YAML document. A list's items arrive first, through `addItem`. */
export class DocumentReader {
  /** Items without a kind are kept as text until the list's kind is known, which may come after them in the file. */
  private readonly waiting: Excerpt[] = [];
  private readonly kindsListed = new Set<KindName>();
  private readonly snapshot: SnapshotReader;
  private isList = false;
  /** The items' type, if the list gave it ahead of them. */
  private earlyType: ItemType | null = null;
  /** The document without the items that arrived through `addItem`. */
  private envelope: unknown = null;

  constructor(
    private readonly contents: Contents,
    private readonly parse: (excerpt: Excerpt) => unknown,
  ) {
    this.snapshot = new SnapshotReader(contents);
  }

  /** Takes the fields that precede the items. The API server puts the list's kind there, so its items need not wait. */
  begin(head: unknown): void {
    const { kind, apiVersion } = isRecord(head) ? itemTypeOf(head) : {};
    // Items of a removed API version still wait, because a finding about them cites the line of the list's apiVersion.
    if (!kind || !apiVersion || removalOf(String(apiVersion), kind)) return;
    if (kindsOfObject(kind, apiVersion).length > 0) this.earlyType = { kind, apiVersion };
  }

  addItem(item: Excerpt): void {
    this.contents.countRecord(item);
    this.beginList();
    const value = this.waiting.length === 0 ? this.parse(item) : null;
    if (this.earlyType) this.read(value, item, this.earlyType);
    else if (isRecord(value) && value.kind) this.read(value, item);
    else if (!isRecord(value) || !this.snapshot.takeItem(value, item)) this.waiting.push(item);
  }

  finish(envelope: unknown, place: Excerpt): void {
    if (this.snapshot.takeDocument(isRecord(envelope) ? envelope : {}, place)) return;
    this.envelope = envelope;
    if (Array.isArray(envelope)) this.beginList();
    const isVersion = isRecord(envelope) && readVersionDocument(envelope, place, this.contents);
    if (!isVersion || envelope.kind) this.read(envelope, place);
    const type = isRecord(envelope) ? { ...itemTypeOf(envelope), list: place } : {};
    for (const item of this.waiting) this.read(this.parse(item), item, type);
    if (this.isList) this.contents.addList(this.kindsListed);
  }

  private beginList(): void {
    if (!this.isList) this.contents.forgetNames();
    this.isList = true;
  }

  private read(value: unknown, place: Excerpt, type: ItemType = {}): void {
    if (Array.isArray(value)) {
      for (const item of value) if (item !== null) this.read(item, place, type);
      return;
    }
    if (!isRecord(value)) throw malformed(place, "the list holds something that is not an object.");
    if (isCredential(value)) {
      if (!this.contents.skipsCredentials) throw credentialRefusal(value, place);
      this.contents.credentials++;
      return;
    }

    const kind = typeof value.kind === "string" && value.kind ? value.kind : (type.kind ?? kindByShape(value));
    if (kind?.endsWith("List") && kind !== "APIGroupList") this.readList(value, place);
    else if (kind) this.readObject({ apiVersion: type.apiVersion, ...value }, kind, place, type.list);
    else if ("metadata" in value) throw malformed(place, "the object that starts here has no kind.");
    else this.contents.notice(place, "skipped, because it is neither a Kubernetes object nor kubectl's version.");
  }

  private readList(list: Fields, place: Excerpt): void {
    if (!("items" in list)) throw cutOff(place, "this ends a list whose items are missing.");
    if (isRecord(list.metadata) && list.metadata.continue) {
      throw cutOff(place, "this list is one page of several: its metadata.continue is set.");
    }
    const items = list.items ?? [];
    if (!Array.isArray(items)) throw malformed(place, "the items of this list are not a sequence.");
    if (list !== this.envelope) {
      // Lists that were joined into one, as jq -s does, are still the output of several calls.
      new DocumentReader(this.contents, this.parse).finish(list, place);
      return;
    }
    const type = itemTypeOf(list);
    this.beginList();
    this.read(items, place, type);
    this.contents.recognised++;
    // An empty List from kubectl could be of any kind, or the result of an error. An empty list from the server names
    // its kind.
    const kinds = type.kind && items.length === 0 ? kindsOfObject(type.kind, type.apiVersion) : [];
    this.noteKinds(kinds);
  }

  private noteKinds(kinds: readonly [KindName, ResourceKind][]): void {
    for (const [name] of kinds) {
      this.contents.present.add(name);
      this.contents.noteUse();
      this.kindsListed.add(name);
    }
  }

  private readObject(object: Fields, kind: string, place: Excerpt, list: Excerpt | undefined): void {
    // A ClusterVersion that was trimmed with jq still gives the version.
    if (readClusterVersion(object, kind, this.contents) && !object.metadata) return;
    if (readApiUse(object, kind, { place, list }, this.contents)) return;
    const name = isRecord(object.metadata) ? String(object.metadata.name) : "";
    const kinds = kindsOfObject(kind, object.apiVersion).filter(
      ([, each]) => objectNamesOf(each)?.includes(name) ?? true,
    );
    if (kinds.length === 0) {
      // This looks like a Node, so skipping it could lose one. Cluster API's Machine has a nodeInfo too, but is in
      // another API group.
      if (kindByShape(object) === "Node" && !String(object.apiVersion).includes("/")) {
        throw malformed(place, "the object that starts here looks like a node, but its kind is not Node.");
      }
      const what = /^[A-Z][A-Za-z0-9]{0,62}$/.test(kind) ? `kind ${kind}` : "an unknown kind";
      this.contents.notice(place, `skipped an object of ${what}, for which Skewboard has no use.`);
      return;
    }
    keepObject(kinds, object, place, this.contents);
    this.noteKinds(kinds);
  }
}

export function isRecord(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isCredential(value: Fields): boolean {
  const isKubeconfig = value.kind === "Config" || "current-context" in value || (!value.kind && "users" in value);
  return isKubeconfig || isSecret(value);
}

function isSecret({ kind }: Fields): boolean {
  return kind === "Secret" || kind === "SecretList";
}

function credentialRefusal(value: Fields, place: Place): Problem {
  const cause = `this is ${isSecret(value) ? "a Secret" : "a kubeconfig"}, not node data. Nothing of it was kept.`;
  return refusal(
    "credentials-refused",
    place,
    cause,
    isSecret(value) ? `${WHAT_TO_BRING} ${USE_MANIFESTS}` : WHAT_TO_BRING,
  );
}

function itemTypeOf({ kind, apiVersion }: Fields): ItemType {
  return typeof kind === "string" && /.List$/.test(kind) ? { kind: kind.slice(0, -"List".length), apiVersion } : {};
}

/** Infers the kind from an object's fields, since client libraries and jq leave `kind` out. */
function kindByShape(value: Fields): string | undefined {
  if (Array.isArray(value.items)) return "List";
  return isRecord(value.status) && "nodeInfo" in value.status ? "Node" : undefined;
}
