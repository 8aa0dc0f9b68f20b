// The fields that the model reads, with their types. All others are dropped, a pod's environment among them.
import * as z from "zod";

/** An object of which any field may be absent or null, as in Kubernetes' own JSON. */
function some<Shape extends Record<string, z.ZodType>>(shape: Shape) {
  return z.preprocess(withoutNulls, z.object(shape).partial());
}

function withoutNulls(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  if (!Object.values(value).includes(null)) return value;
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null));
}

const text = z.string();
const texts = z.array(text);
// YAML's scalars arrive as text.
const flag = z.union([z.boolean(), z.stringbool()]);
const integer = z.union([z.number(), text.regex(/^-?\d+$/).transform(Number)]);
const integerOrPercent = z.union([integer, text]);
const timestamp = text.refine((value) => !Number.isNaN(Date.parse(value)));
const labels = z.record(
  text,
  text.nullable().transform((value) => value ?? ""),
);

const metadata = z.preprocess(
  withoutNulls,
  z
    .object({
      namespace: text,
      labels,
      annotations: labels,
      generation: integer,
      creationTimestamp: timestamp,
      deletionTimestamp: timestamp,
      ownerReferences: z.array(some({ kind: text, name: text, controller: flag })),
    })
    .partial()
    .extend({ name: text.min(1) }),
);

const conditions = z.array(
  some({ type: text, status: text, reason: text, lastTransitionTime: timestamp, lastHeartbeatTime: timestamp }),
);
const requirements = z.array(some({ key: text, operator: text, values: texts }));

function object<Spec extends z.ZodType, Status extends z.ZodType>(spec: Spec, status: Status) {
  return z.preprocess(
    withoutNulls,
    z.object({ apiVersion: text.optional(), metadata, spec: spec.optional(), status: status.optional() }),
  );
}

/** What every kind has. */
export interface Common {
  metadata: z.infer<typeof metadata>;
  status?: { conditions?: z.infer<typeof conditions> };
}

const nodeInfo = z.preprocess(
  withoutNulls,
  z
    .looseObject({
      kubeletVersion: text,
      kubeProxyVersion: text,
      kernelVersion: text,
      osImage: text,
      containerRuntimeVersion: text,
      operatingSystem: text,
      architecture: text,
      swap: some({ capacity: integer }),
    })
    .partial(),
);

export const NODE = object(
  some({ unschedulable: flag, taints: z.array(some({ key: text, value: text, effect: text, timeAdded: timestamp })) }),
  some({ conditions, nodeInfo }),
);

export const POD = object(
  some({
    nodeName: text,
    containers: z.array(some({ name: text, image: text, command: texts, args: texts })),
    volumes: z.array(some({ emptyDir: z.object({}) })),
  }),
  some({ conditions, phase: text, startTime: timestamp }),
);

export const BUDGET = object(
  some({
    selector: some({ matchLabels: labels, matchExpressions: requirements }),
    minAvailable: integerOrPercent,
    maxUnavailable: integerOrPercent,
    unhealthyPodEvictionPolicy: text,
  }),
  some({
    conditions,
    observedGeneration: integer,
    disruptionsAllowed: integer,
    currentHealthy: integer,
    desiredHealthy: integer,
    expectedPods: integer,
  }),
);

const nodeSelectorTerms = z.array(some({ matchExpressions: requirements, matchFields: requirements }));
const placement = some({
  nodeSelector: labels,
  affinity: some({
    nodeAffinity: some({ requiredDuringSchedulingIgnoredDuringExecution: some({ nodeSelectorTerms }) }),
  }),
  tolerations: z.array(some({ key: text, operator: text, value: text, effect: text })),
  hostNetwork: flag,
});

export const DAEMON_SET = object(some({ template: some({ spec: placement }) }), some({ conditions }));

export const API_SERVICE = object(some({ service: some({ namespace: text, name: text }) }), some({ conditions }));

export const VERSION = z.object({
  gitVersion: text,
  emulationMinor: text.optional(),
  minCompatibilityMinor: text.optional(),
});
