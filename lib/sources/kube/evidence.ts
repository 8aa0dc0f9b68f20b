// Reads any kind of evidence from an API server, by its definition.

import { detailOf } from "@/lib/core/common/problem";
import { formatNumber } from "@/lib/core/common/text";
import type { EndpointKind, EvidenceKind, MetadataKind, ResourceKind } from "@/lib/core/evidence/kind";
import {
  grantedResource,
  groupOf,
  isMetadataKind,
  isResourceKind,
  objectNamesOf,
  permissionFor,
  recordOf,
} from "@/lib/core/evidence/kind";
import { resourcesOf, SERVED_APIS } from "@/lib/core/evidence/kinds/served-apis";
import type { Evidence } from "@/lib/core/model/evidence";
import { forbidden, missing } from "@/lib/core/model/evidence";
import type { OnProgress } from "@/lib/sources/source";
import { jsonOf, LIMITS, limited, linesOf } from "./http/body";
import type { Client, Request } from "./http/client";
import type { Collection, ListOptions } from "./http/list";
import { list } from "./http/list";
import { badResponse, hasCode } from "./http/problems";

/** Why a read gave nothing. */
export function whyMissing(error: unknown, kind: EvidenceKind): Evidence<never> {
  const { code, message } = detailOf(error);
  return code === "forbidden" ? forbidden(permissionFor(kind)) : missing("failed", message);
}

/** Where a kind is listed and watched. An object is kept under its namespace and name. */
export function collectionOf<Item>(
  kind: ResourceKind<Item>,
  apiVersion: string = kind.apiVersions[0],
): Collection<Item> {
  const { resource, scope, labelSelector, onlyNamed, bulk = [] } = kind;
  const root = groupOf(apiVersion) === "" ? "api" : "apis";
  const title = grantedResource(kind);
  return {
    path: `/${root}/${apiVersion}${scope === "kube-system" ? "/namespaces/kube-system" : ""}/${resource}`,
    labelSelector,
    // With this selector, a role that grants only that name allows the list.
    fieldSelector: onlyNamed && `metadata.name=${onlyNamed}`,
    title,
    bulk,
    keep(object) {
      // A list's items do not carry their version, on which the meaning of some fields depends.
      const record = recordOf(kind, Object.assign(object ?? {}, { apiVersion }));
      if ("badField" in record) throw badResponse(`list ${title}`, `holds an object with a bad ${record.badField}`);
      return record;
    },
  };
}

export interface ReadOptions extends Pick<Request, "signal" | "timeoutMs"> {
  readonly onProgress?: OnProgress;
}

/** All of a kind, or a failure. */
export function readKind<Item>(client: Client, kind: EvidenceKind<Item>, options: ReadOptions): Promise<Item[]> {
  if (isMetadataKind(kind)) return listMetadata(client, kind, options);
  if (!isResourceKind(kind)) return getKind(client, kind, options);
  if (kind.category) return listCategory(client, kind, options);
  const names = kind.documents && objectNamesOf(kind);
  return names ? getByName(client, kind, names, options) : listKind(client, kind, kind.apiVersions, options);
}

/** An object that does not exist is left out. */
async function getByName<Item>(
  client: Client,
  kind: ResourceKind<Item>,
  names: readonly string[],
  { signal, timeoutMs }: ReadOptions,
): Promise<Item[]> {
  const { path, keep } = collectionOf(kind);
  const action = permissionFor(kind);
  const items: Item[] = [];
  for (const name of names) {
    try {
      const object = await client.get({ path: `${path}/${name}`, action, signal, timeoutMs }, (body) =>
        jsonOf(limited(body, LIMITS.page, action)),
      );
      const { item } = keep(object);
      if (item !== null) items.push(item);
    } catch (error) {
      if (!hasCode(error, "not-served")) throw error;
    }
  }
  return items;
}

async function listKind<Item>(
  client: Client,
  kind: ResourceKind<Item>,
  [apiVersion, ...olderVersions]: readonly string[],
  options: ReadOptions,
): Promise<Item[]> {
  const onPage: ListOptions["onPage"] = (read, total) => options.onProgress?.(progressText(kind, read, total));
  try {
    const listing = await list(client, collectionOf(kind, apiVersion), { signal: options.signal, onPage });
    return [...listing.items.values()];
  } catch (error) {
    if (!hasCode(error, "not-served")) throw error;
    if (olderVersions.length > 0) return listKind(client, kind, olderVersions, options);
    if (kind.custom) return [];
    throw error;
  }
}

async function listCategory<Item>(client: Client, kind: ResourceKind<Item>, options: ReadOptions): Promise<Item[]> {
  const [version] = kind.apiVersions;
  if (!(await getKind(client, SERVED_APIS, options)).includes(version)) return [];
  const items: Item[] = [];
  for (const resource of (await getKind(client, resourcesOf(version), options)).sort()) {
    if (!resource.includes("/")) items.push(...(await listKind(client, { ...kind, resource }, [version], options)));
  }
  return items;
}

const METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";

async function listMetadata<Item>(client: Client, kind: MetadataKind<Item>, options: ReadOptions): Promise<Item[]> {
  const served = await getKind(client, SERVED_APIS, options);
  const resourcesAt = new Map<string, string[]>();
  const newestServing = async (resource: string, versions: readonly (string | null)[]): Promise<string | undefined> => {
    for (const version of versions.toReversed()) {
      if (!version || !served.includes(version)) continue;
      if (!resourcesAt.has(version)) resourcesAt.set(version, await getKind(client, resourcesOf(version), options));
      if (resourcesAt.get(version)?.includes(resource)) return version;
    }
  };
  const items: Item[] = [];
  for (const { kind: objectKind, resource, group, oldVersions, stableVersion } of kind.lists) {
    const old = await newestServing(resource, oldVersions);
    if (!old) continue;
    const newest = await newestServing(resource, [old, stableVersion]);
    const title = `${resource}.${group}`;
    const keep: Collection<Item>["keep"] = (object) => {
      const record = kind.keep(objectKind, object);
      if ("badField" in record) throw badResponse(`list ${title}`, `holds an object with bad ${record.badField}`);
      return record;
    };
    const collection = { path: `/apis/${newest}/${resource}`, accept: METADATA_ONLY, title, bulk: [], keep };
    for (const item of (await list(client, collection, { signal: options.signal })).items.values()) items.push(item);
  }
  return items;
}

function getKind<Item>(client: Client, kind: EndpointKind<Item>, { signal, timeoutMs }: ReadOptions): Promise<Item[]> {
  const action = permissionFor(kind);
  return client.get({ path: kind.path, accept: kind.accept, action, signal, timeoutMs }, async (body) => {
    const items = await kind.parse(linesOf(limited(body, kind.mostBytes, action), action));
    if (!items) throw badResponse(action, `does not hold ${kind.title}`);
    return items;
  });
}

/** "1,500 of 5,000 nodes". */
export function progressText({ resource }: ResourceKind, read: number, total: number | null): string {
  return `${formatNumber(read)}${total ? ` of ${formatNumber(total)}` : ""} ${resource}`;
}
