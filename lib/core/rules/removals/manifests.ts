// A manifest says exactly what will be applied, so anything in it that the target version refuses is a blocker.

import { groupBy } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import type { Manifest } from "@/lib/core/evidence/manifest";
import type { NewFinding, ObjectReference } from "@/lib/core/model/finding";
import { MANIFEST_KIND } from "@/lib/core/model/finding";
import { removalOf } from "@/lib/core/reference/removed-apis";
import { RETIRED_VOLUME_TYPES } from "@/lib/core/reference/volume-types";
import { formatMinor, type Minor } from "@/lib/core/versions/kubernetes";
import { naming } from "../naming";
import { apiOf } from "./api-use";
import { describeObject } from "./api-use-finding";

const MOST_PLACES = 20;

export function refusedManifests(manifests: readonly Manifest[], current: Minor, target: Minor): NewFinding[] {
  return [...atRemovedApis(manifests, current, target), ...withRetiredVolumes(manifests, current, target)];
}

function atRemovedApis(manifests: readonly Manifest[], current: Minor, target: Minor): NewFinding[] {
  return [...groupBy(manifests, ({ apiVersion, kind }) => removalOf(apiVersion, kind))].flatMap(
    ([removal, members]) => {
      if (!removal || removal.removed > target) return [];
      const { apiVersion, kind, removed, replacement } = removal;
      return {
        ...common(removed, current),
        subject: apiOf(removal),
        title: "Removed API in a manifest",
        action: `move the manifests of ${kind} off ${apiVersion}`,
        blocks: "control-plane",
        ...listing(members, `From ${formatMinor(removed)}, ${apiVersion} has no ${kind}, so these cannot be applied`),
        fix: replacement
          ? `Change them to ${replacement}, and apply them or upgrade their Helm release before the control plane.`
          : "The kind has no stable version. Remove these, or move them to a version that the target serves.",
      };
    },
  );
}

function withRetiredVolumes(manifests: readonly Manifest[], current: Minor, target: Minor): NewFinding[] {
  const byType = groupBy(
    RETIRED_VOLUME_TYPES.filter(({ goneAt }) => goneAt <= target),
    ({ type }) => type,
  );
  return [...byType].flatMap(([type, [first, ...later]]) => {
    const members = manifests.filter(({ retiredVolumes }) => retiredVolumes.includes(type));
    if (!first || members.length === 0) return [];
    return {
      ...common(first.goneAt, current),
      subject: `${type} volumes`,
      title: "Removed volume type in a manifest",
      action: `move the manifests off ${type} volumes`,
      blocks: "nodes",
      ...listing(
        members,
        `From ${formatMinor(first.goneAt)}, the kubelet does not mount ${type} volumes, so the pods in these manifests cannot start`,
      ),
      fix: (later.at(-1) ?? first).fix,
      source: "https://kubernetes.io/docs/concepts/storage/volumes/",
    };
  });
}

function common(gone: Minor, current: Minor): Pick<NewFinding, "severity" | "variant" | "nodes" | "at"> {
  return { severity: "blocker", variant: "manifest", nodes: [], at: gone > current ? gone : undefined };
}

function listing(manifests: readonly Manifest[], lead: string): Pick<NewFinding, "objects" | "message" | "textFor"> {
  return naming(
    manifests,
    (each) => [objectOf(each), { kind: MANIFEST_KIND, namespace: null, name: each.place }],
    (some) => ({ message: `${lead}: ${placesOf(some)}.` }),
  );
}

function objectOf({ kind, namespace, name }: Manifest): ObjectReference {
  return { kind, namespace, name: name ?? "without a name" };
}

function placesOf(members: readonly Manifest[]): string {
  return listOf(
    members.map((each) => `${each.place} (${describeObject(objectOf(each))})`),
    MOST_PLACES,
  );
}
