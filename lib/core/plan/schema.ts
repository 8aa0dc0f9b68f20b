import * as z from "zod";
import { drainEffectSchema } from "@/lib/core/rehearsal/effect";

// The plan in the public JSON.

const version = z.string().describe("A minor such as 1.33, or the patch release that the target names");
const strings = z.array(z.string());

const step = z.object({
  title: z.string(),
  notes: strings.describe("What to know at this step"),
  command: z.string().nullable().describe("The one command that matters, for reading"),
  commands: strings.describe("The whole script, which first proves that it talks to the cluster that was judged"),
});

const nodesStep = step.extend({
  action: z.literal("nodes"),
  to: version,
  pool: z.string().nullable(),
  group: z.string().describe("The pool or, for nodes without one, their role"),
  nodes: strings.describe("Empty for a pool that an earlier step creates"),
  nodeCount: z.int(),
  replacesPool: z.boolean().describe("The pool cannot be upgraded, so a new one takes its place"),
  newImage: z.boolean().describe("The pool is rolled, so its nodes get a new image or an update of their OS"),
  keepsVersion: z.boolean().describe("The nodes get only a new image, and keep their Kubernetes version"),
  effect: drainEffectSchema.nullable().describe("What its drains do; null if the pods are not known"),
});

export const stepSchema = z.union([
  step.extend({ action: z.literal("fix"), rule: z.string(), finding: z.string().describe("The finding's id") }),
  step.extend({
    action: z.literal("addon"),
    addon: z.string(),
    release: z
      .string()
      .nullable()
      .describe("The oldest release that supports the control plane's next minor; null if none is known"),
  }),
  step.extend({ action: z.enum(["control-plane", "kube-proxy"]), to: version }),
  nodesStep,
]);

export const noteSchema = z.object({ text: z.string(), commands: strings });

export const placeholderSchema = z.object({
  name: z.string().describe("As it stands in the commands, such as CLUSTER_NAME or 1.35.PATCH"),
  meaning: z.string(),
});

export const pointOfNoReturnSchema = z.object({
  step: z.int().describe("The number of the first step that cannot be undone, counted from 1"),
  backup: noteSchema.describe("What to save before it"),
});

export type Step = z.infer<typeof stepSchema>;
export type NodesStep = z.infer<typeof nodesStep>;
export type Placeholder = z.infer<typeof placeholderSchema>;
export type PointOfNoReturn = z.infer<typeof pointOfNoReturnSchema>;
