import * as z from "zod";
import type { ObjectFields } from "./fields";
import { text } from "./fields";
import { groupOf } from "./kind";

/** The object that an owner reference points to, in the same namespace. */
export interface Owner {
  readonly kind: string;
  readonly name: string;
  /**
   * The API group, set only for a custom resource. It distinguishes OpenKruise's DaemonSet from Kubernetes' own, for
   * example.
   */
  readonly group?: string;
}

type OwnerReference = NonNullable<ObjectFields["metadata"]["ownerReferences"]>[number];

export const ownerRecord: z.ZodType<Owner> = z.object({ kind: text, name: text, group: text.optional() });

export function toOwner({ apiVersion = "", kind = "", name = "" }: OwnerReference): Owner {
  const group = groupOf(apiVersion);
  // A custom resource's group must contain a dot, and the groups of Kubernetes' own workload kinds have none.
  return group.includes(".") ? { kind, name, group } : { kind, name };
}
