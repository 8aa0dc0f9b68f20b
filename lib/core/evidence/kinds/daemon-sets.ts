import * as z from "zod";
import type { NodeChoice } from "@/lib/core/model/placement";
import { flag, objectWith, some, text } from "../fields";
import type { ResourceKind } from "../kind";
import { resourceKind } from "../kind";
import { type Labelled, labelsOf, labelsRecord } from "../labelled";
import { NODE_CHOICE_FIELDS, nodeChoiceOf } from "../placement-fields";
import { NODE_CHOICE_RECORD } from "../records";

export interface DaemonSet extends NodeChoice, Labelled {
  readonly namespace: string;
  readonly name: string;
  readonly hostNetwork: boolean;
}

export const DAEMON_SETS: ResourceKind<DaemonSet> = resourceKind({
  title: "the DaemonSets of kube-system",
  kind: "DaemonSet",
  apiVersions: ["apps/v1", "extensions/v1beta1"],
  resource: "daemonsets",
  scope: "kube-system",
  fields: objectWith({ spec: some({ template: some({ spec: some({ ...NODE_CHOICE_FIELDS, hostNetwork: flag }) }) }) }),
  record: z.object({
    namespace: text,
    name: text,
    ...NODE_CHOICE_RECORD,
    hostNetwork: z.boolean(),
    labels: labelsRecord,
  }),
  keep({ metadata, spec }): DaemonSet {
    const pod = spec?.template?.spec ?? {};
    return {
      namespace: metadata.namespace ?? "default",
      name: metadata.name,
      ...labelsOf(metadata),
      ...nodeChoiceOf(pod),
      hostNetwork: pod.hostNetwork ?? false,
    };
  },
});
