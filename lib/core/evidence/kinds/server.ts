import * as z from "zod";
import { parseJsonFromLines } from "@/lib/core/common/json";
import type { ReportedVersion } from "@/lib/core/model/server-version";
import { text } from "../fields";
import type { EndpointKind } from "../kind";

export const reportedVersionSchema: z.ZodType<ReportedVersion> = z.object({
  gitVersion: text,
  emulationMinor: text.optional(),
  minCompatibilityMinor: text.optional(),
});

/** The API server's /version. This evidence always has a single item. */
export const SERVER: EndpointKind<ReportedVersion> = {
  title: "the control plane's version",
  inInventory: true,
  path: "/version",
  accept: "application/json",
  mostBytes: 2 ** 20,
  collect: "kubectl version -o json",
  record: reportedVersionSchema,
  async parse(lines) {
    const { data } = reportedVersionSchema.safeParse(await parseJsonFromLines(lines));
    return data ? [data] : null;
  },
};
