import * as z from "zod";
import { problemSchema } from "@/lib/core/common/problem-schema";
import { SOURCE_KINDS } from "@/lib/core/evidence/reading";
import { REMEDIES } from "@/lib/core/model/evidence";
import { SEVERITIES } from "@/lib/core/model/finding";
import { STRATEGIES } from "@/lib/core/model/move";
import { noteSchema, placeholderSchema, pointOfNoReturnSchema, stepSchema } from "@/lib/core/plan/schema";

const minor = z.string().describe("A minor, such as 1.33");
const strings = z.array(z.string());

const objects = z
  .array(z.object({ kind: z.string(), namespace: z.string().nullable(), name: z.string() }))
  .describe("The Kubernetes objects that it is about. A manifest's place has the kind Manifest");
const isNew = z
  .boolean()
  .optional()
  .describe("With a baseline: it was not there, has grown more severe, or has gained a workload or an advisory");

export const findingSchema = z.object({
  id: z.string().describe("The same from run to run while its cause lasts"),
  rule: z.string(),
  title: z.string().describe("What was found, in a few words"),
  severity: z.enum(SEVERITIES),
  subject: z.string().nullable().describe("What it is about, such as shop/checkout-pdb"),
  blocks: z.enum(["control-plane", "nodes"]).nullable(),
  resolvedByPlan: z.boolean().describe("The plan's own upgrade steps clear it"),
  at: minor.nullable().describe("The first minor at which it applies"),
  nodes: strings,
  pools: strings,
  objects,
  owners: strings.describe("By the ownerLabels of the settings"),
  byOwner: z
    .array(z.object({ owner: z.string(), objects, message: z.string(), fix: z.string(), new: isNew }))
    .optional()
    .describe("What is listed for each owner who has only some of its workloads"),
  advisories: strings.optional().describe("The ids of the advisories that it reports"),
  new: isNew,
  message: z.string(),
  fix: z.string(),
  source: z.string().describe("A URL"),
});

const supportSchema = z.object({
  component: z.enum(["kubernetes", "os", "runtime"]),
  title: z.string(),
  nodes: z.int(),
  state: z.enum(["supported", "ending", "ended", "unknown"]),
  released: z.string().nullable(),
  end: z.string().nullable(),
  extendedEnd: z.string().nullable(),
});

const lowestSchema = z.object({ component: z.string(), raw: z.string(), nodes: z.int() });

const missingEvidenceSchema = z.object({
  kind: z.string().describe("Its name in a snapshot"),
  title: z.string(),
  permission: z.string().describe("The permission needed to read it from a cluster"),
  remedy: z.enum(REMEDIES).nullable().describe("Null if only the reason says what to do"),
  reason: z.string(),
  rules: strings.describe("The rules that need it"),
});

export const unjudgedPoolSchema = z.object({ name: z.string().nullable(), unjudged: z.int(), nodes: z.int() });

const baselineSchema = z.object({
  asOf: z.string().describe("The day on which the baseline was judged"),
  fixed: z
    .array(findingSchema.pick({ id: true, rule: true, title: true, severity: true, subject: true, owners: true }))
    .describe("The baseline's findings that are gone, of the rules that ran in full"),
  newlyUnchecked: strings.describe("The rules that could run then and cannot now, or that judge fewer nodes"),
});

const addonSchema = z.object({
  name: z.string(),
  title: z.string(),
  version: z.string().nullable(),
  status: z.enum(["in-range", "out-of-range", "unknown"]).describe("Of this version, at the target"),
});

export const readinessSchema = z.object({
  cluster: z.string(),
  label: z.string().describe("Its alias, or the short form of its name"),
  source: z.enum(SOURCE_KINDS),
  clusterUid: z.string().nullable().describe("The UID of its kube-system Namespace, if that was read"),
  owner: z.string().nullable().describe("Only this owner's findings are listed"),
  ownersComplete: z
    .boolean()
    .describe("False if a finding that decides the verdict may have an owner whose labels were not read"),
  baseline: baselineSchema.optional().describe("With a baseline"),
  current: minor.nullable(),
  target: z.string().nullable().describe("A minor such as 1.35, or a patch release such as 1.35.2"),
  roll: strings.describe("The pools whose every node also gets a new image or OS, or all"),
  verdict: z.enum(["ready", "blocked", "unknown"]),
  summary: z.string().describe("The verdict in one sentence"),
  maxTarget: minor.nullable().describe("The highest minor that skew allows with nodes and kube-proxy untouched"),
  findings: z.array(findingSchema),
  waived: z.array(
    findingSchema.extend({ reason: z.string(), until: z.string().nullable().describe("The waiver's last day") }),
  ),
  passed: strings.describe("Rule ids"),
  notChecked: z.array(
    z.object({
      rule: z.string(),
      cause: z.enum(["failed", "no-input", "skipped", "not-applicable"]),
      reason: z.string(),
      title: z.string().describe("The rule's title"),
      decisive: z.boolean().describe("This gap keeps the verdict from being ready"),
      pools: z.array(unjudgedPoolSchema).optional().describe("Set if only some nodes could not be judged"),
    }),
  ),
  toSettle: strings.describe("What to do to turn an unknown verdict into ready or blocked"),
  missingEvidence: z.array(missingEvidenceSchema).describe("The evidence without which the verdict cannot be ready"),
  neverChecked: z.string().describe("What no verdict covers"),
  strategy: z.enum(STRATEGIES),
  plan: z.array(stepSchema),
  drains: z.record(z.enum(STRATEGIES), z.int()).describe("How many drains each strategy takes"),
  planNotes: z.array(noteSchema),
  placeholders: z.array(placeholderSchema).describe("What is left to fill in, in the commands"),
  pointOfNoReturn: pointOfNoReturnSchema.nullable(),
  checksAfter: z.array(noteSchema),
  affected: z.object({
    pools: z.array(z.object({ name: z.string(), nodes: z.int(), drains: z.int(), minors: strings })),
    workloads: z.array(z.object({ name: z.string(), pods: z.int() })).describe("The 50 with the most pods to evict"),
    workloadCount: z.int().nullable().describe("Null unless all pods were read"),
  }),
  addons: z.array(addonSchema).describe("The add-ons that run today; empty if the pods were not read"),
  support: z.array(supportSchema).describe("Support dates of everything that the cluster runs"),
  lowest: z.array(lowestSchema).describe("The lowest kubelet, kernel and runtime"),
  notices: strings.describe("Expired or unused waivers, old support dates and the like"),
  platform: z.string().nullable(),
  asOf: z.string().describe("The day against which dates were judged"),
  supportDatesAsOf: z.string(),
  observedAt: z.string().nullable(),
  savedAt: z
    .string()
    .nullable()
    .describe("The time of a file's data; null if the file has no time, or the source is not a file"),
  workloadsReadAt: z.string().nullable().describe("When pods and budgets were read; null if they were not"),
  error: problemSchema.nullable(),
});

export type FindingRecord = z.infer<typeof findingSchema>;
export type SupportEntry = z.infer<typeof supportSchema>;
export type MissingEvidence = z.infer<typeof missingEvidenceSchema>;
export type UnjudgedPool = z.infer<typeof unjudgedPoolSchema>;
export type Lowest = z.infer<typeof lowestSchema>;
export type Readiness = z.infer<typeof readinessSchema>;
export type Verdict = Readiness["verdict"];
