import { groupBy, unique } from "@/lib/core/common/collections";
import { shellQuote } from "@/lib/core/common/shell";
import { listOf } from "@/lib/core/common/text";
import { groupOf } from "@/lib/core/evidence/kind";
import { LAST_APPLIED } from "@/lib/core/evidence/kinds/api-writers";
import type { NewFinding, ObjectReference } from "@/lib/core/model/finding";
import { formatMinor, type Minor } from "@/lib/core/versions/kubernetes";
import { naming } from "../naming";
import type { ApiUse } from "./api-use";

type Written = ApiUse["written"][number];

export function findingOf(use: ApiUse, current: Minor): NewFinding {
  const text = naming(
    use.written,
    ({ object: { kind, namespace, name } }) => ({ kind, namespace, name }),
    (written) => textOf({ ...use, written: [...written] }),
  );
  const at = Math.max(use.removed, current + 1);
  return { severity: "confirm", subject: use.api, nodes: [], blocks: "control-plane", at, ...text };
}

function textOf(use: ApiUse): Pick<NewFinding, "action" | "message" | "fix" | "commands"> {
  const { api, removed, written, requested, callers } = use;
  const releases = unique(written.flatMap(({ object }) => object.helmRelease ?? []));
  const start = requested?.since ? `, on ${requested.since.slice(0, 10)} at ${requested.since.slice(11, 16)} UTC` : "";
  const message = [
    `${api} is removed in ${formatMinor(removed)}.`,
    written.length > 0 &&
      `It was last used to write ${listOf([...groupBy(written, writerOf)].map(describeWrites), 5)}.`,
    releases.length > 0 &&
      "After the removal, Helm cannot upgrade or uninstall such a release, even with a corrected chart.",
    callers && `In the last 24 hours it was requested by ${listOf(callers, 5)}.`,
    requested && `It was requested since the answering API server started${start}.`,
  ];
  return {
    action:
      releases.length > 0
        ? `move the Helm release ${listOf(releases)} off ${api}`
        : `move the callers of ${api} to a current version`,
    message: message.filter(Boolean).join(" "),
    fix: fixFor(use, releases),
    commands: [
      ...releases.map(storedManifestCommand),
      ...(requested ? ["kubectl get --raw /metrics | grep apiserver_requested_deprecated_apis"] : []),
    ],
  };
}

export function describeObject({ kind, namespace, name }: ObjectReference): string {
  return `${kind} ${namespace ? `${namespace}/` : ""}${name}`;
}

function writerOf({ object, write }: Written): string {
  return `by ${write.manager}${object.helmRelease ? `, for the Helm release ${object.helmRelease}` : ""}`;
}

function describeWrites([writer, writes]: [string, Written[]]): string {
  return `${listOf(writes.map(({ object }) => describeObject(object)))} (${writer})`;
}

function storedManifestCommand(release: string): string {
  const [namespace = "", name = ""] = release.split("/");
  return `helm get manifest --namespace ${shellQuote(namespace)} ${shellQuote(name)} | grep '^apiVersion:'`;
}

function fixFor(use: ApiUse, releases: readonly string[]): string {
  const { replacement, written, requested, callers } = use;
  const version = replacement ?? "a version that stays";
  const [first] = written;
  if (first && !replacement) return fixWithoutReplacement(first.object.kind);
  const sentences = [
    releases.length > 0 && `Upgrade each release to a chart that uses ${version}, before the control plane.`,
    written.some(({ object }) => !object.helmRelease) && `Change each object's source to ${version}, and apply it.`,
    callers && `Upgrade those callers to ${version}. The counts forget a request after 24 hours.`,
    requested &&
      written.length === 0 &&
      `Find the callers in the audit log, by the annotation k8s.io/deprecated, and move them to ${version}.`,
    requested &&
      "The API server reports a past request until it restarts, so waive this finding once the callers are fixed.",
    first &&
      `An object keeps the old version in its metadata if the apply changes nothing else, or if the tool that wrote it is no longer used. If one is still listed afterwards, correct its metadata, for example with: ${clearCommand(first, use)}`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function fixWithoutReplacement(kind: string): string {
  const first =
    kind === "PodSecurityPolicy" ? "Move to Pod Security Admission, or pods will be admitted unchecked. " : "";
  return `${first}${kind} has no stable version, so take each object out of its chart or manifest, and delete it.`;
}

/**
 * A command that corrects the apiVersion of one managedFields entry. Unlike deleting the entry, this leaves its manager
 * owning its fields.
 */
function clearCommand({ object, write }: Written, { api, replacement }: ApiUse): string {
  // Use the replacement's group, since a request to the old group would itself count in the deprecated APIs metric.
  const [group, resource] = [groupOf(replacement ?? api), api.split("/")[2]];
  const where = object.namespace ? ` --namespace ${shellQuote(object.namespace)}` : "";
  const target = `${resource}.${group} ${shellQuote(object.name)}${where}`;
  if (write.entry === null) return `kubectl annotate ${target} ${LAST_APPLIED}-`;
  const path = `/metadata/managedFields/${write.entry}/apiVersion`;
  const patch = [
    { op: "test", path, value: write.apiVersion },
    { op: "replace", path, value: replacement },
  ];
  return `kubectl patch ${target} --type=json --patch ${shellQuote(JSON.stringify(patch))}`;
}
