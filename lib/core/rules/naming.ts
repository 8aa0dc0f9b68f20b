import { append, unique } from "@/lib/core/common/collections";
import {
  distinctObjects,
  type FindingText,
  type NewFinding,
  type ObjectReference,
  objectKey,
} from "@/lib/core/model/finding";

/**
 * Builds the objects and text of a finding that names several workloads. If a waiver or a filter by owner keeps only
 * some of them, `textFor` writes the text again for those.
 */
export function naming<Member, Text extends Omit<FindingText, "objects">>(
  members: readonly Member[],
  objectsOf: (member: Member) => ObjectReference | ObjectReference[],
  write: (members: readonly Member[]) => Text,
): Text & Required<Pick<NewFinding, "objects" | "textFor">> {
  const textOf = (some: readonly Member[]): Text & Pick<FindingText, "objects"> => ({
    ...write(some),
    objects: distinctObjects(some.flatMap(objectsOf)),
  });
  const byObject = new Map<string, Member[]>();
  const textFor = (objects: readonly ObjectReference[]): FindingText => {
    if (byObject.size === 0)
      for (const member of members)
        for (const object of [objectsOf(member)].flat()) append(byObject, objectKey(object), member);
    return textOf(unique(objects.flatMap((object) => byObject.get(objectKey(object)) ?? [])));
  };
  return { ...textOf(members), textFor };
}
