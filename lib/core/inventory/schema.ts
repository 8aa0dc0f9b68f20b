import * as z from "zod";
import { problemSchema } from "@/lib/core/common/problem-schema";
import { CLUSTER_STATES, SOURCE_KINDS } from "@/lib/core/evidence/reading";
import { SEVERITIES } from "@/lib/core/model/finding";
import { KUBE_PROXY_SOURCES } from "@/lib/core/model/kube-proxy";
import { SKEW_STATES } from "@/lib/core/model/skew";

// The public JSON. Types and the OpenAPI document both come from here; fields may be added, never removed.

const parsedSchema = z.object({
  raw: z.string(),
  version: z.string().nullable().describe("Three numbers without a suffix, such as 1.33.5; null when unreadable"),
});

const clusterSchema = z.object({
  name: z.string(),
  source: z.enum(SOURCE_KINDS),
  state: z.enum(CLUSTER_STATES).describe("idle is a known context that has not been opened"),
  controlPlane: parsedSchema.nullable().describe("The oldest API server"),
  apiServers: z.array(parsedSchema).describe("From mirror pods, else the one that answered"),
  observedAt: z.string().nullable().describe("When the data was last known to be current"),
  error: problemSchema.nullable(),
  platform: z.string().nullable(),
  notices: z.array(z.string()).describe("What could not be read, and what would supply it"),
});

const nodeRecordSchema = z.object({
  cluster: z.string(),
  name: z.string(),
  pool: z.string().nullable(),
  roles: z.array(z.string()).readonly(),
  zone: z.string().nullable(),
  instanceType: z.string().nullable(),
  status: z.string().describe("As kubectl prints it"),
  virtual: z.boolean().describe("Its versions are synthetic, and are not judged"),
  createdAt: z.string().nullable(),
  labels: z.record(z.string(), z.string()),
  taints: z.array(z.object({ key: z.string(), value: z.string().optional(), effect: z.string() })).readonly(),
  nodeInfo: z.record(z.string(), z.unknown()).describe("NodeSystemInfo as reported"),
  kubelet: parsedSchema,
  kubeProxy: parsedSchema.extend({ source: z.enum(KUBE_PROXY_SOURCES) }),
  kernel: parsedSchema,
  os: z.object({ raw: z.string(), name: z.string().nullable(), version: z.string().nullable() }),
  runtime: parsedSchema.extend({ name: z.string().nullable() }),
  skew: z.enum(SKEW_STATES),
  minorsBehind: z.int().nullable().describe("Negative when newer than the control plane"),
  findings: z.array(z.object({ rule: z.string(), severity: z.enum(SEVERITIES), waived: z.boolean() })),
  nodeImage: z.string().nullable().describe("The image that the node was made from, where its platform reports one"),
  patchesBehind: z.int().nullable().describe("How far the kubelet is behind the newest known patch of its minor"),
  advisories: z.array(z.string()).describe("The ids of the advisories that affect it, bundled or declared"),
  imageDate: z.string().nullable().describe("The date of its image, if the image's name or the OS release has one"),
});

export const inventorySchema = z.object({
  clusters: z.array(clusterSchema),
  total: z.int(),
  matched: z.int(),
  uncompared: z
    .int()
    .describe("Nodes that match the rest of the query, but do not report what a condition or an advisory needs"),
  caveats: z.array(z.string()).readonly().describe("What the answer cannot show, such as a vendor's backported fixes"),
  nodes: z.array(nodeRecordSchema),
  groups: z
    .array(z.object({ key: z.string().nullable(), count: z.int() }))
    .describe("Over all matching rows, not the page; empty without groupBy"),
});

export const clustersSchema = z.object({ clusters: z.array(clusterSchema) });
export const importedSchema = z.object({
  cluster: z.string().describe("An unguessable name that works as the cluster parameter"),
  clusters: z.array(z.string()).describe("Every cluster in the input: more than one only for Skewboard's own CSV"),
});

export const attachedSchema = z.object({
  name: z.string().describe("An unguessable name that works as the manifests or the baseline parameter"),
});

export type Parsed = z.infer<typeof parsedSchema>;
export type ClusterRecord = z.infer<typeof clusterSchema>;
export type NodeRecord = z.infer<typeof nodeRecordSchema>;
export type Inventory = z.infer<typeof inventorySchema>;
export type Attached = z.infer<typeof attachedSchema>;
export type Imported = z.infer<typeof importedSchema>;
