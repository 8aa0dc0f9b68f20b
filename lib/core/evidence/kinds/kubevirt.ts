// From KubeVirt 1.6, nothing in pods or budgets shows that a virtual machine would refuse an eviction.
import * as z from "zod";
import { objectWith, some, text } from "../fields";
import type { ResourceKind } from "../kind";
import { anyOf, resourceKind } from "../kind";
import { textOrNull } from "../records";
import { PODS } from "./pods";

const KUBEVIRT = {
  custom: true,
  onlyIf: [anyOf(PODS, ({ labels }) => labels["kubevirt.io"] === "virt-launcher")],
  apiVersions: ["kubevirt.io/v1"],
  scope: "all-namespaces",
  bulk: ["managedFields"],
} as const;

export interface VirtualMachineInstance {
  readonly namespace: string;
  readonly name: string;
  /** Null means that the default in the KubeVirt resource applies. */
  readonly evictionStrategy: string | null;
  readonly liveMigratable: boolean;
}

export const VIRTUAL_MACHINE_INSTANCES: ResourceKind<VirtualMachineInstance> = resourceKind({
  ...KUBEVIRT,
  title: "KubeVirt's VirtualMachineInstances",
  kind: "VirtualMachineInstance",
  resource: "virtualmachineinstances",
  fields: objectWith({
    spec: some({ evictionStrategy: text }),
    status: some({ conditions: z.array(some({ type: text, status: text })) }),
  }),
  record: z.object({ namespace: text, name: text, evictionStrategy: textOrNull, liveMigratable: z.boolean() }),
  keep: ({ metadata, spec, status }): VirtualMachineInstance => ({
    namespace: metadata.namespace ?? "default",
    name: metadata.name,
    evictionStrategy: spec?.evictionStrategy ?? null,
    liveMigratable:
      status?.conditions?.some((each) => each.type === "LiveMigratable" && each.status === "True") ?? false,
  }),
});

/** The cluster's defaults for its virtual machines. */
export interface KubeVirt {
  readonly evictionStrategy: string | null;
}

export const KUBEVIRTS: ResourceKind<KubeVirt> = resourceKind({
  ...KUBEVIRT,
  title: "KubeVirt's own configuration",
  kind: "KubeVirt",
  resource: "kubevirts",
  fields: objectWith({ spec: some({ configuration: some({ evictionStrategy: text }) }) }),
  record: z.object({ evictionStrategy: textOrNull }),
  keep: ({ spec }): KubeVirt => ({ evictionStrategy: spec?.configuration?.evictionStrategy ?? null }),
});
