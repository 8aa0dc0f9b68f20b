import * as z from "zod";
import type { Labels } from "@/lib/core/model/labels";
import type { Quantities } from "@/lib/core/model/placement";
import type { Violation } from "@/lib/core/model/pod-security";
import type { AdmittedSpec } from "./admission-fields";
import { RESOURCES_SET_ANNOTATIONS } from "./free-text";
import { violationsOf, violationsRecord } from "./pod-security";
import { amounts, textOrNull } from "./records";

/**
 * What Pod Security, ResourceQuotas and LimitRanges check in a pod, besides its requests. Replicas share one such
 * object.
 */
export interface Admission {
  readonly violations: readonly Violation[];
  readonly priorityClass: string | null;
  /** It has an activeDeadlineSeconds, which puts it in a quota's Terminating scope. */
  readonly hasDeadline: boolean;
  /**
   * LimitRanger or the Vertical Pod Autoscaler set some of the pod's resources, so its replacement may get different
   * ones.
   */
  readonly resourcesWereSet?: boolean;
  /** Resource limits, with the containers in the same order as in the pod's `Placement`. */
  readonly limits: {
    readonly containers: readonly Quantities[];
    readonly initContainers: readonly Quantities[];
    readonly pod: Quantities;
  };
}

export const admissionRecord: z.ZodType<Admission> = z.object({
  violations: violationsRecord,
  priorityClass: textOrNull,
  hasDeadline: z.boolean(),
  resourcesWereSet: z.boolean().optional(),
  limits: z.object({ containers: z.array(amounts), initContainers: z.array(amounts), pod: amounts }),
});

export function admissionOf(spec: AdmittedSpec, annotations: Labels): Admission {
  const limitsOf = ({ resources }: Pick<AdmittedSpec, "resources">): Quantities => resources?.limits ?? {};
  return {
    violations: violationsOf(spec, annotations),
    priorityClass: spec.priorityClassName || null,
    hasDeadline: spec.activeDeadlineSeconds !== undefined,
    ...(RESOURCES_SET_ANNOTATIONS.some((key) => key in annotations) && { resourcesWereSet: true }),
    limits: {
      containers: spec.containers?.map(limitsOf) ?? [],
      initContainers: spec.initContainers?.map(limitsOf) ?? [],
      pod: limitsOf(spec),
    },
  };
}
