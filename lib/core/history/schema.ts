import * as z from "zod";

const historyRecordSchema = z.object({
  name: z.string().describe("What to give as cluster"),
  names: z.array(z.string()).describe("Every context name that it was recorded under, the latest first"),
  retired: z.boolean().describe("True if no context of this server leads to it"),
  since: z.string().describe("Its first recorded instant"),
  until: z.string().describe("Its last recorded instant"),
});

export const historySchema = z.object({ clusters: z.array(historyRecordSchema) });

export type HistoryRecord = z.infer<typeof historyRecordSchema>;
