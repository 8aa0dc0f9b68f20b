import * as z from "zod";
import { FITS } from "@/lib/core/reference/addons/fit";

const minor = z.string().nullable();
const day = z.string().nullable();

const addonSchema = z.object({
  cluster: z.string(),
  name: z.string(),
  version: z.string().nullable().describe("Null for latest, and for an image pinned by digest alone"),
  namespace: z.string(),
  image: z.string(),
  managed: z.boolean().describe("The provider or the distribution upgrades it"),
  range: z.object({ min: minor, max: minor }).nullable().describe("Kubernetes minors, as its makers publish them"),
  status: z.enum(["in-range", "out-of-range", "unknown"]).describe("At the target; without one, today"),
  title: z.string(),
  judgedAt: minor.describe("The minor that the status is for"),
  fit: z.enum(FITS).nullable().describe("The status in detail; null without a minor to judge it at"),
  knownThrough: minor.describe("The newest minor that the data reaches; null if the range is final or declared"),
  explanation: z.string(),
  upgradeTo: z
    .string()
    .nullable()
    .describe("If it is above its range or has ended, the oldest later release that is in range and supported"),
  provider: z.string().nullable().describe("The provider or distribution whose own policy covers it"),
  supportEnds: day.describe("When support for the release ends, or when the add-on was retired"),
  ended: z.boolean(),
  retired: z.boolean(),
  source: z.string().nullable(),
  dataAsOf: day.describe("When the source was read; null for an add-on that the settings declare"),
});

export const addonsSchema = z.object({
  addons: z.array(addonSchema),
  gaps: z
    .array(z.object({ cluster: z.string(), state: z.enum(["partial", "missing"]), reason: z.string() }))
    .describe("The clusters whose pods were not all read, which may run add-ons that are not listed"),
  dataAsOf: z.string(),
});

export type AddonRecord = z.infer<typeof addonSchema>;
export type AddonList = z.infer<typeof addonsSchema>;
