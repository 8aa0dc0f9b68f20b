// Schemas for the parts that records share. Each kind builds its `record` from these.
import * as z from "zod";
import type { Placement } from "@/lib/core/model/placement";
import { some, text, texts } from "./fields";

export const textOrNull = text.nullable();
export const amounts = z.record(text, z.union([text, z.number(), z.null()]));
export const selectorRecord = z.array(z.object({ key: text, operator: text, values: texts }));
export const nodeTermsRecord = z.array(z.object({ labels: selectorRecord, fields: selectorRecord })).nullable();

export const NODE_CHOICE_RECORD = {
  nodeSelector: selectorRecord,
  affinityTerms: nodeTermsRecord,
  tolerations: z.array(some({ key: text, operator: text, value: text, effect: text })),
};

const podTerm = z.object({
  selector: selectorRecord.nullable(),
  namespaces: texts,
  namespaceSelector: selectorRecord.nullable(),
  topologyKey: text,
});

export const placementRecord: z.ZodType<Placement> = z.object({
  ...NODE_CHOICE_RECORD,
  containers: z.array(amounts),
  initContainers: z.array(z.object({ requests: amounts, sidecar: z.boolean() })),
  podRequests: amounts,
  overhead: amounts,
  hostPorts: z.array(z.object({ port: z.number(), protocol: text, address: textOrNull })),
  podAffinity: z.array(podTerm),
  podAntiAffinity: z.array(podTerm),
  spread: z.array(
    podTerm.extend({
      maxSkew: z.number(),
      minDomains: z.number(),
      honorsAffinity: z.boolean(),
      honorsTaints: z.boolean(),
    }),
  ),
  priority: z.number(),
  preempts: z.boolean(),
  scheduler: textOrNull,
});
