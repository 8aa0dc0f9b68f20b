// What a file shows of the API versions that are served and in use.
import { groupBy, oncePer } from "@/lib/core/common/collections";
import { METADATA_KIND } from "@/lib/core/evidence/collect/metadata";
import { API_WRITERS } from "@/lib/core/evidence/kinds/api-writers";
import { servedApisIn } from "@/lib/core/evidence/kinds/served-apis";
import { manifestOf } from "@/lib/core/evidence/manifest";
import { objectsIn } from "../../manifests/documents";
import type { Contents } from "../contents";
import { type Place, USE_MANIFESTS } from "../refusals";
import type { Excerpt } from "./excerpt";
import { badField, type Fields, kindsOfObject } from "./objects";

/** The text that an object was parsed from, and that of the list which gave it its type. */
interface Origin {
  readonly place: Excerpt;
  readonly list: Excerpt | undefined;
}

/** Reads an APIGroupList, a manifest, or an object's managedFields. Returns true if the object has no other use. */
export function readApiUse(object: Fields, kind: string, origin: Origin, contents: Contents): boolean {
  const { place } = origin;
  const isOfNoOtherUse = kindsOfObject(kind, object.apiVersion).length === 0;
  if (kind === "APIGroupList") {
    const served = servedApisIn(object);
    if (!served) throw badField(kind, "groups", place);
    for (const apiVersion of structuredClone(served)) contents.itemsOf("servedApis").set(apiVersion, apiVersion);
    contents.present.add("servedApis");
    contents.noteUse();
    return true;
  }
  if (kind !== METADATA_KIND && readManifest(object, kind, origin, contents)) return isOfNoOtherUse;

  const objectKind = kind === METADATA_KIND ? object.objectKind : kind;
  const list = API_WRITERS.lists.find((each) => each.kind === objectKind);
  // kubectl leaves managedFields out unless it is asked for them.
  if (!list || !("managedFields" in Object(object.metadata))) return false;
  const record = API_WRITERS.keep(list.kind, object);
  if ("badField" in record) throw badField(list.kind, record.badField, place);
  if (record.item) contents.itemsOf("apiWriters").set(record.key, record.item);
  contents.present.add("apiWriters");
  contents.noteUse();
  return isOfNoOtherUse;
}

/** True for an object that no API server has stored. */
function isManifest({ kind, metadata, status }: Fields): boolean {
  const { name, uid, resourceVersion, creationTimestamp, ownerReferences } = Object(metadata);
  return (
    Boolean(name) && kind !== "Event" && !status && !uid && !resourceVersion && !creationTimestamp && !ownerReferences
  );
}

/** Keeps a manifest whose API version some Kubernetes release removes. Returns false for any other object. */
function readManifest(object: Fields, kind: string, { place, list }: Origin, contents: Contents): boolean {
  if (!isManifest({ ...object, kind })) return false;
  contents.manifestCount++;
  const { apiVersion } = object;
  const manifest = manifestOf({ ...object, kind }, "");
  if (!manifest) return false;
  const at =
    apiVersionIn(place, { ...object, kind }) ?? apiVersionIn(list, { apiVersion, kind: `${kind}List` }) ?? place;
  contents.manifests.push({ ...manifest, place: `${at.file}:${at.number}` });
  contents.notice(at, `this is a manifest, not what a cluster reported. ${USE_MANIFESTS}`);
  contents.noteUse();
  return true;
}

/** Finds the line of an object's apiVersion with the parser of --manifests, which is too slow to run on all objects. */
function apiVersionIn(excerpt: Excerpt | undefined, object: Fields): Place | undefined {
  const alike = excerpt && objectsByIdentity(excerpt).get(identityOf(object));
  // If the same object appears several times, each call returns the line of the next copy.
  const found = alike && (alike.length > 1 ? alike.shift() : alike[0]);
  return found && excerpt?.placeOf(found.line);
}

const objectsByIdentity = oncePer((excerpt: Excerpt) => {
  const objects = objectsIn(excerpt.text());
  return groupBy("faultOn" in objects ? [] : objects, ({ object }) => identityOf(object));
});

function identityOf({ apiVersion, kind, metadata }: Fields): string {
  const { namespace, name } = Object(metadata);
  return JSON.stringify([apiVersion, kind, namespace, name]);
}
