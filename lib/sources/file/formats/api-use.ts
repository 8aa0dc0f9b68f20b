// What a file shows of the API versions that are served and in use.
import { METADATA_KIND } from "@/lib/core/evidence/collect/metadata";
import { API_WRITERS } from "@/lib/core/evidence/kinds/api-writers";
import { servedApisIn } from "@/lib/core/evidence/kinds/served-apis";
import { manifestOf } from "@/lib/core/evidence/manifest";
import { removalOf } from "@/lib/core/reference/removed-apis";
import type { Contents } from "../contents";
import { type Place, USE_MANIFESTS } from "../refusals";
import { badField, kindsOfObject } from "./objects";

type Fields = Record<string, unknown>;

/** Gives true if nothing else should read the object. */
export function readApiUse(object: Fields, kind: string, place: Place, contents: Contents): boolean {
  const isOfNoOtherUse = kindsOfObject(kind, object.apiVersion).length === 0;
  if (kind === "APIGroupList") {
    const served = servedApisIn(object);
    if (!served) throw badField(kind, "groups", place);
    for (const apiVersion of structuredClone(served)) contents.itemsOf("servedApis").set(apiVersion, apiVersion);
    contents.present.add("servedApis");
    contents.noteUse();
    return true;
  }
  if (kind !== METADATA_KIND && readManifest(object, kind, place, contents)) return isOfNoOtherUse;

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

/** A manifest among the cluster's files is kept if some release removes its API version, and is otherwise skipped. */
function readManifest(object: Fields, kind: string, place: Place, contents: Contents): boolean {
  if (!isManifest({ ...object, kind })) return false;
  contents.manifestCount++;
  const manifest =
    removalOf(String(object.apiVersion), kind) && manifestOf({ ...object, kind }, `${place.file}:${place.number}`);
  if (!manifest) return false;
  contents.manifests.push(manifest);
  contents.notice(place, `this is a manifest, not what a cluster reported. ${USE_MANIFESTS}`);
  contents.noteUse();
  return true;
}
