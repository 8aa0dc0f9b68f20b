// The public JSON of the fleet's plan. Fields may be added, never removed.
import * as z from "zod";
import { problemSchema } from "@/lib/core/common/problem-schema";
import { CLUSTER_STATES } from "@/lib/core/evidence/reading";
import { readinessSchema } from "./schema";

const text = z.string().nullable();
const support = z.enum(["ended", "ending", "supported", "unknown"]);
const count = z.number().nullable();

export const fleetRowSchema = z.object({
  cluster: z.string(),
  alias: text,
  label: z.string().describe("The name that the page shows"),
  tags: z.record(z.string(), z.string()),
  platform: text,
  state: z.enum(CLUSTER_STATES),
  error: problemSchema.nullable(),
  current: text.describe("The control plane's minor"),
  nodes: z.number(),
  outOfSkew: z.boolean(),
  flaggedNodes: z.number().describe("Nodes with an unwaived finding above info"),
  standardEnds: text,
  extendedEnds: text,
  supportEnds: text.describe("The date that counts: the extended one if the settings say so"),
  support: support.describe("Judged by supportEnds; ending is within 90 days"),
  hopsToSupport: count.describe("Minors to a release with over 90 days of standard support; null if none is known"),
  drainsToSupport: count.describe("The drains of the default plan to that release"),
  target: text.describe("The minor that the verdict is for"),
  verdict: readinessSchema.shape.verdict,
  summary: text.describe("The verdict's sentence; null while there is no verdict"),
  blockers: z.array(z.string()).describe("The titles of the findings that block it, each once"),
  judgedAt: text,
  extendedCostPerMonthUsd: count.describe("The surcharge at list price, once standard support has ended"),
  comingCostPerMonthUsd: count.describe("The surcharge at list price that will start after standardEnds"),
  standardSupport: support.describe("Like support, but always judged by standardEnds"),
  supportedMinor: text.describe("The release that hopsToSupport leads to"),
  owners: z.array(z.string()).describe("The owner in its tags, or else the owners of its findings"),
});

const fleetGroupSchema = z.object({
  value: text.describe("The tag's value; null for the clusters without it"),
  clusters: z.array(z.string()),
  nodes: z.number(),
  extendedCostPerMonthUsd: z.number(),
});

export const fleetPlanSchema = z.object({
  clusters: z.array(fleetRowSchema).describe("Most urgent first"),
  groups: z.array(fleetGroupSchema).optional().describe("With groupBy"),
});

export type FleetPlan = z.infer<typeof fleetPlanSchema>;
export type FleetRow = z.infer<typeof fleetRowSchema>;
