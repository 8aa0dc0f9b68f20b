import * as z from "zod";

export const CHANGE_KINDS = ["control-plane", "pool", "node", "addon", "finding"] as const;

const changeSchema = z.object({
  cluster: z.string(),
  kind: z.enum(CHANGE_KINDS),
  name: z.string().describe("For a finding its id, or verdict"),
  change: z.enum(["added", "removed", "changed"]),
  field: z.string().nullable().describe("What changed, such as kubelet; null for what was added or removed"),
  from: z.string().nullable().describe("For what was removed, its version or severity"),
  to: z.string().nullable().describe("For what was added, its version or severity"),
  pool: z.string().nullable().describe("The pool of a node"),
  nodes: z.int().nullable().describe("How many of a pool's nodes the change is about"),
  title: z.string().nullable().describe("A finding or an add-on, in words"),
  at: z.string().nullable().describe("When it happened, if history knows"),
});

const endSchema = z.object({ cluster: z.string(), at: z.string() });

const comparisonSchema = z.object({
  from: endSchema,
  to: endSchema,
  byNode: z.boolean().describe("False for two different clusters, whose nodes are not compared one by one"),
  notes: z.array(z.string()).describe("What could not be compared, and why"),
  gaps: z
    .array(z.object({ since: z.string(), until: z.string() }))
    .describe("When the cluster was not watched between the two times"),
});

export const changesSchema = z.object({ changes: z.array(changeSchema), compared: z.array(comparisonSchema) });

export type Change = z.infer<typeof changeSchema>;
/** Two captures, and what differs. */
export type Comparison = z.infer<typeof comparisonSchema> & { changes: Change[] };
export type Changes = z.infer<typeof changesSchema>;
