// A stored object is served at every version of its kind, so only its metadata shows the version that it was written
// at.
import * as z from "zod";
import { groupBy } from "@/lib/core/common/collections";
import type { RemovedApi } from "@/lib/core/reference/removed-apis";
import { REMOVED_APIS, removalOf, resourceOf } from "@/lib/core/reference/removed-apis";
import { labels, some, text } from "../fields";
import type { MetadataKind, MetadataList } from "../kind";
import { anyOf, groupOf } from "../kind";
import { textOrNull } from "../records";
import { SERVED_APIS } from "./served-apis";

/** An object that something last wrote at a version that is to be removed. */
export interface WrittenObject {
  readonly kind: string;
  readonly namespace: string | null;
  readonly name: string;
  /** "namespace/name". */
  readonly helmRelease: string | null;
  readonly writes: readonly Write[];
}

export interface Write {
  readonly apiVersion: string;
  readonly manager: string;
  /** Its index in managedFields. Null if only the last-applied annotation shows it. */
  readonly entry: number | null;
}

export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
const HELM_RELEASE = "meta.helm.sh/release-name";
const HELM_NAMESPACE = "meta.helm.sh/release-namespace";
const AUTO_UPDATED = "apf.kubernetes.io/autoupdate-spec";
const CLIENT_SIDE_APPLY = "kubectl-client-side-apply";

/** Field managers that are part of the control plane, and so are upgraded with it. */
const OWN_MANAGERS = /^(kube-apiserver|kube-controller-manager|kube-scheduler|api-priority-and-fairness-config-.*)$/;

/**
 * Kinds that are not listed. Reviews are never stored. The others are too numerous, and are written by programs whose
 * requests show in the API server's metric of deprecated APIs.
 */
const NOT_LISTED = [
  /Review$/,
  /^(Event|EndpointSlice|IPAddress|ResourceSlice|ReplicaSet|ControllerRevision|Eviction|EvictionRequest)$/,
  /^(CSINode|CSIStorageCapacity|VolumeAttachment|Lease|LeaseCandidate|CertificateSigningRequest|PodCertificateRequest)$/,
];

function metadataListOf(removals: readonly RemovedApi[]): MetadataList | [] {
  const last = removals.at(-1);
  if (!last || NOT_LISTED.some((kinds) => kinds.test(last.kind))) return [];
  return {
    kind: last.kind,
    resource: resourceOf(last),
    group: groupOf(last.replacement ?? last.apiVersion),
    oldVersions: removals.map(({ apiVersion }) => apiVersion),
    stableVersion: last.replacement,
  };
}

const LISTS = [...groupBy(REMOVED_APIS, ({ kind }) => kind).values()].flatMap(metadataListOf);

const entry = some({ manager: text, operation: text, apiVersion: text, time: text, subresource: text });
const fields = z.object({
  metadata: z.intersection(
    z.object({ name: text }),
    some({ namespace: text, annotations: labels, managedFields: z.array(entry) }),
  ),
});
type Entry = z.output<typeof entry>;

export const API_WRITERS: MetadataKind<WrittenObject> = {
  title: "the metadata of objects whose API version is to be removed",
  marker: "managedfields",
  onlyIf: [anyOf(SERVED_APIS, (served) => REMOVED_APIS.some(({ apiVersion }) => apiVersion === served))],
  lists: LISTS,
  annotations: [HELM_RELEASE, HELM_NAMESPACE, AUTO_UPDATED],
  record: z.object({
    kind: text,
    namespace: textOrNull,
    name: text,
    helmRelease: textOrNull,
    writes: z.array(z.object({ apiVersion: text, manager: text, entry: z.number().nullable() })),
  }),
  keep(kind, object) {
    const metadata = fields.safeParse(object).data?.metadata;
    if (!metadata) return { badField: "metadata" };
    const { namespace = null, name, annotations = {}, managedFields = [] } = metadata;
    const key = `${kind}/${namespace}/${name}`;
    const recorded = currentWrites(managedFields, annotations[LAST_APPLIED]);
    const all = recorded.length + managedFields.length > 0 ? recorded : unrecordedWrites(kind);
    const writes = all.filter((write) => removalOf(write.apiVersion, kind));
    if (writes.length === 0 || annotations[AUTO_UPDATED] === "true") return { key, item: null };
    const release = annotations[HELM_RELEASE];
    const helmRelease = release ? `${annotations[HELM_NAMESPACE] ?? namespace ?? "default"}/${release}` : null;
    // The strings are slices of a large text. Copying them lets that text be freed.
    return structuredClone({ key, item: { kind, namespace, name, helmRelease, writes } });
  },
};

function currentWrites(entries: readonly Entry[], lastApplied: string | undefined): Write[] {
  const ofSpec = entries.filter(({ subresource, manager = "" }) => !subresource && !OWN_MANAGERS.test(manager));
  // A server-side apply replaces its manager's entry. An update at another version leaves the old one beside it.
  const isOutdated = (old: Entry): boolean =>
    old.operation !== "Apply" &&
    ofSpec.some((other) => other !== old && other.manager === old.manager && isLater(other, old));
  const writes = ofSpec
    .filter((each) => !isOutdated(each))
    .map(
      (each): Write => ({
        apiVersion: each.apiVersion ?? "",
        manager: each.manager ?? "",
        entry: entries.indexOf(each),
      }),
    );

  const applied = /"apiVersion": ?"([^"]+)"/.exec(lastApplied ?? "")?.[1];
  const isShown = writes.some(({ manager, apiVersion }) => manager === CLIENT_SIDE_APPLY || apiVersion === applied);
  return applied && !isShown ? [...writes, { apiVersion: applied, manager: "kubectl apply", entry: null }] : writes;
}

/**
 * For an object with no record of who wrote it. It is reported only if its kind has no stable version, since the
 * removal then affects it whoever wrote it.
 */
function unrecordedWrites(kind: string): Write[] {
  const list = LISTS.find((each) => each.kind === kind && each.stableVersion === null);
  return (
    list?.oldVersions.slice(-1).map((apiVersion) => ({ apiVersion, manager: "an unknown client", entry: null })) ?? []
  );
}

/** Times are in whole seconds. If two are equal, the entry at the stable version counts as the later. */
function isLater({ time = "", apiVersion = "" }: Entry, than: Entry): boolean {
  return time === (than.time ?? "") ? !/alpha|beta/.test(apiVersion) : time > (than.time ?? "");
}
