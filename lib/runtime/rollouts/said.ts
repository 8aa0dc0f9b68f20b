import * as z from "zod";
import { baselineSchema } from "@/lib/core/rollout/baseline";

/** What people have said on the page about one cluster's upgrade. It is stored, so a new field needs a default. */
export const saidSchema = z.object({
  aim: z.object({ minor: z.number(), patch: z.number().nullable(), build: z.string().nullable() }).nullable(),
  baseline: baselineSchema.nullable(),
  /** An issue is accepted for one target, so that it cannot hide in the next upgrade. */
  accepted: z.array(z.object({ subject: z.string(), target: z.string() })),
});
export type Said = z.infer<typeof saidSchema>;

export const NOTHING_SAID: Said = { aim: null, baseline: null, accepted: [] };
